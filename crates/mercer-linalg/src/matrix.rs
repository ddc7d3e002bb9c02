//! An owned matrix: what readers return and what models keep.

use serde::{Deserialize, Serialize};

use crate::element::{Either, either};
use crate::row::Layout;
use crate::view::Storage;
use crate::{Element, MatrixView, ShapeError, Values};

/// Where the values of a sparse [`Matrix`] lie.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    /// Row `i` is `starts[i]..starts[i + 1]` of the columns and values.
    pub starts: Vec<usize>,
    /// The column of each value.
    #[serde(with = "crate::long_vec")]
    pub columns: Vec<u32>,
}

/// An owned matrix with one point a row: dense or sparse, `f32` or `f64`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Matrix {
    rows: usize,
    cols: usize,
    pattern: Option<Pattern>,
    values: Values,
}

/// A matrix as it is read.
#[derive(Deserialize)]
#[serde(rename = "Matrix")]
struct Unchecked {
    rows: usize,
    cols: usize,
    pattern: Option<Pattern>,
    values: Values,
}

impl TryFrom<Unchecked> for Matrix {
    type Error = ShapeError;

    fn try_from(Unchecked { rows, cols, pattern, values }: Unchecked) -> Result<Self, ShapeError> {
        Self { rows, cols, pattern, values }.checked()
    }
}

impl Matrix {
    /// Takes `rows` rows of `cols` columns, one row after another.
    pub fn dense<T: Element>(values: Vec<T>, rows: usize, cols: usize) -> Result<Self, ShapeError> {
        Self { rows, cols, pattern: None, values: T::tag_vec(values) }.checked()
    }

    /// Copies `rows` rows of `cols` columns that lie one column after another.
    pub fn column_major<T: Element>(
        values: &[T],
        rows: usize,
        cols: usize,
    ) -> Result<Self, ShapeError> {
        MatrixView::dense(values, rows, cols)?;
        Ok(Self::from_fn(rows, cols, |row, column| values[column * rows + row]))
    }

    /// The dense matrix of each `entry(row, column)`.
    pub fn from_fn<T: Element>(
        rows: usize,
        cols: usize,
        entry: impl Fn(usize, usize) -> T,
    ) -> Self {
        let mut values = Vec::with_capacity(rows * cols);
        (0..rows).for_each(|row| values.extend((0..cols).map(|column| entry(row, column))));
        Self { rows, cols, pattern: None, values: T::tag_vec(values) }
    }

    /// Takes compressed sparse rows, as [`MatrixView::sparse`] describes them.
    pub fn sparse<T: Element>(
        starts: Vec<usize>,
        columns: Vec<u32>,
        values: Vec<T>,
        cols: usize,
    ) -> Result<Self, ShapeError> {
        let (rows, values) = (starts.len().saturating_sub(1), T::tag_vec(values));
        Self { rows, cols, pattern: Some(Pattern { starts, columns }), values }.checked()
    }

    fn values(&self) -> Either<&[f32], &[f64]> {
        match &self.values {
            Values::F32(values) => Either::F32(values),
            Values::F64(values) => Either::F64(values),
        }
    }

    fn checked(self) -> Result<Self, ShapeError> {
        let view = either!(self.values(), values => match &self.pattern {
            Some(Pattern { starts, columns }) => MatrixView::sparse(starts, columns, values, self.cols),
            None => MatrixView::dense(values, self.rows, self.cols),
        })?;
        if view.rows() == self.rows { Ok(self) } else { Err(ShapeError::RowStarts) }
    }

    /// Gives up the arrays, so that they can be changed without a copy. A dense matrix has no pattern.
    pub fn into_parts(self) -> (Option<Pattern>, Values) {
        (self.pattern, self.values)
    }

    /// Borrows the matrix.
    pub fn view(&self) -> MatrixView<'_> {
        let (rows, cols, values) = (self.rows, self.cols, self.values());
        let storage = match &self.pattern {
            Some(Pattern { starts, columns }) => Storage::Sparse { starts, columns, values },
            None => Storage::Dense(values),
        };
        MatrixView { rows, cols, storage }
    }
}

impl<'a> From<&'a Matrix> for MatrixView<'a> {
    fn from(matrix: &'a Matrix) -> Self {
        matrix.view()
    }
}

impl MatrixView<'_> {
    /// Copies the given rows, in that order, keeping the layout and precision.
    /// Panics past the last row, as a slice does.
    pub fn select_rows(&self, rows: &[usize]) -> Matrix {
        if self.is_f32() { self.copy_rows::<f32>(rows) } else { self.copy_rows::<f64>(rows) }
    }

    fn copy_rows<T: Element>(&self, rows: &[usize]) -> Matrix {
        let stored = rows.iter().map(|&row| self.row(row).stored()).sum();
        let mut values = Vec::with_capacity(stored);
        for &row in rows {
            let (Layout::Dense(own) | Layout::Sparse(_, own)) = self.row(row).0;
            values.extend_from_slice(T::untag_slice(own).unwrap_or_default());
        }
        let pattern = self.is_sparse().then(|| {
            let (mut starts, mut columns) = (vec![0], Vec::with_capacity(stored));
            for &row in rows {
                self.row(row).for_each(|column, _| columns.push(column as u32));
                starts.push(columns.len());
            }
            Pattern { starts, columns }
        });
        Matrix { rows: rows.len(), cols: self.cols, pattern, values: T::tag_vec(values) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deserialize_checks_the_shape_when_it_is_called_by_name() {
        let read = |rows: usize| {
            let values = serde_json::json!({ "F64": [1.0, 2.0] });
            Matrix::deserialize(serde_json::json!({ "rows": rows, "cols": 2, "values": values }))
        };
        assert_eq!(read(1).unwrap(), Matrix::dense(vec![1.0, 2.0], 1, 2).unwrap());
        assert!(read(9).unwrap_err().to_string().contains("do not fill 9 rows"));
    }
}
