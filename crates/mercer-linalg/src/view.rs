//! A borrowed matrix with one point a row: dense or sparse, `f32` or `f64`.

use crate::element::{Either, Slice, either};
use crate::row::Layout;
use crate::simd::vectorized;
use crate::threads::{job_size, try_par_map};
use crate::{Element, Row};

/// Why some arrays do not make a matrix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ShapeError {
    #[error("{len} values do not fill {rows} rows of {cols} columns")]
    Length { len: usize, rows: usize, cols: usize },
    #[error("row starts must rise from 0 to the number of values, with one column for each value")]
    RowStarts,
    #[error("the columns of row {row} must rise strictly and stay below {cols}")]
    Columns { row: usize, cols: usize },
    #[error("row {row} has {len} values, but the first has {cols}")]
    Ragged { row: usize, len: usize, cols: usize },
    #[error("an array of {0} axes is neither a matrix nor a row")]
    Axes(usize),
    #[error("{0} columns are more than 32-bit indices can name")]
    TooWide(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Storage<'a> {
    Dense(Slice<'a>),
    Sparse { starts: &'a [usize], columns: &'a [u32], values: Slice<'a> },
}

/// A borrowed matrix with one point a row. Its shape has been checked.
///
/// Make one with [`dense`](Self::dense) or [`sparse`](Self::sparse), or convert a
/// [`Matrix`](crate::Matrix) or a slice of arrays. Models take [much else](crate::IntoMatrix) too.
#[derive(Clone, Copy, Debug)]
pub struct MatrixView<'a> {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    pub(crate) storage: Storage<'a>,
}

impl<'a> MatrixView<'a> {
    /// Views `values` as `rows` rows of `cols` columns, one row after another.
    ///
    /// nalgebra, faer and Fortran store columns instead: pass such a matrix to the model itself, or
    /// its values to [`Matrix::column_major`](crate::Matrix::column_major).
    pub fn dense<T: Element>(
        values: &'a [T],
        rows: usize,
        cols: usize,
    ) -> Result<Self, ShapeError> {
        if rows.checked_mul(cols) != Some(values.len()) {
            return Err(ShapeError::Length { len: values.len(), rows, cols });
        }
        Ok(Self { rows, cols, storage: Storage::Dense(T::tag_slice(values)) })
    }

    /// Views compressed sparse rows: row `i` is `starts[i]..starts[i + 1]` of `columns` and `values`.
    pub fn sparse<T: Element>(
        starts: &'a [usize],
        columns: &'a [u32],
        values: &'a [T],
        cols: usize,
    ) -> Result<Self, ShapeError> {
        let spans_values = starts.first() == Some(&0) && starts.last() == Some(&values.len());
        if !spans_values || columns.len() != values.len() || !starts.is_sorted() {
            return Err(ShapeError::RowStarts);
        }
        for (row, span) in starts.windows(2).enumerate() {
            let columns = &columns[span[0]..span[1]];
            let fits = columns.last().is_none_or(|&last| (last as usize) < cols);
            if !fits || !columns.is_sorted_by(|a, b| a < b) {
                return Err(ShapeError::Columns { row, cols });
            }
        }
        let storage = Storage::Sparse { starts, columns, values: T::tag_slice(values) };
        Ok(Self { rows: starts.len() - 1, cols, storage })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Whether only some entries are stored.
    pub fn is_sparse(&self) -> bool {
        matches!(self.storage, Storage::Sparse { .. })
    }

    /// Whether the values are `f32`.
    pub fn is_f32(&self) -> bool {
        let (Storage::Dense(values) | Storage::Sparse { values, .. }) = self.storage;
        matches!(values, Either::F32(_))
    }

    /// The number of stored entries, stored zeros included.
    pub fn stored(&self) -> usize {
        let (Storage::Dense(values) | Storage::Sparse { values, .. }) = self.storage;
        either!(values, values => values.len())
    }

    /// Row `index`. Panics past the last row, as a slice does.
    #[inline]
    pub fn row(&self, index: usize) -> Row<'a> {
        match self.storage {
            Storage::Dense(values) => {
                either!(values, values => values[index.saturating_mul(self.cols)..][..self.cols].into())
            }
            Storage::Sparse { starts, columns, values } => {
                let span = starts[index]..starts[index + 1];
                let values = either!(values, values => Element::tag_slice(&values[span.clone()]));
                Row(Layout::Sparse(&columns[span], values))
            }
        }
    }

    /// Its values, row after row, if it is dense and they are of this type.
    pub fn dense_values<T: Element>(&self) -> Option<&'a [T]> {
        if let Storage::Dense(values) = self.storage { T::untag_slice(values) } else { None }
    }

    /// The row and column of the first NaN or infinity.
    pub fn find_non_finite(&self) -> Option<(usize, usize)> {
        let (Storage::Dense(values) | Storage::Sparse { values, .. }) = self.storage;
        let at = either!(values, values => first_non_finite(values))?;
        Some(match self.storage {
            Storage::Dense(_) => (at / self.cols, at % self.cols),
            Storage::Sparse { starts, columns, .. } => {
                (starts.partition_point(|&start| start <= at) - 1, columns[at] as usize)
            }
        })
    }
}

fn first_non_finite<T: Element>(values: &[T]) -> Option<usize> {
    let (step, is_finite) = (job_size(values.len(), 1), |&value: &T| value.into().is_finite());
    let scan = |(start, part): (usize, &[T])| {
        let are_finite = vectorized(
            #[inline(always)]
            || part.iter().fold(true, |all, value| all & is_finite(value)),
        );
        if are_finite {
            Ok(())
        } else {
            Err(start + part.iter().take_while(|it| is_finite(it)).count())
        }
    };
    try_par_map((0..).step_by(step).zip(values.chunks(step)), scan).err()
}

impl<'a, T: Element, const COLS: usize> From<&'a [[T; COLS]]> for MatrixView<'a> {
    fn from(rows: &'a [[T; COLS]]) -> Self {
        let storage = Storage::Dense(T::tag_slice(rows.as_flattened()));
        Self { rows: rows.len(), cols: COLS, storage }
    }
}

impl<'a, T: Element, const COLS: usize> From<&'a Vec<[T; COLS]>> for MatrixView<'a> {
    fn from(rows: &'a Vec<[T; COLS]>) -> Self {
        rows.as_slice().into()
    }
}

impl<'a, T: Element, const ROWS: usize, const COLS: usize> From<&'a [[T; COLS]; ROWS]>
    for MatrixView<'a>
{
    fn from(rows: &'a [[T; COLS]; ROWS]) -> Self {
        rows.as_slice().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn malformed_shapes_are_refused() {
        assert!(MatrixView::dense(&[1.0; 5], 2, 3).is_err());
        assert!(MatrixView::dense(&[1.0; 2], usize::MAX, 2).is_err());
        let sparse = |starts, columns| MatrixView::sparse(starts, columns, &[1.0, 2.0], 3).err();
        assert_eq!(sparse(&[0, 2], &[0, 2]), None);
        assert_eq!(sparse(&[], &[0, 2]), Some(ShapeError::RowStarts));
        assert_eq!(sparse(&[0, 3, 2], &[0, 2]), Some(ShapeError::RowStarts));
        assert_eq!(sparse(&[0, 2], &[1, 1]), Some(ShapeError::Columns { row: 0, cols: 3 }));
        assert_eq!(sparse(&[0, 1, 2], &[0, 3]), Some(ShapeError::Columns { row: 1, cols: 3 }));
    }

    #[test]
    fn the_first_non_finite_value_is_located() {
        let rows = [[0.0, 1.0], [2.0, f32::NAN], [f32::INFINITY, 0.0]];
        assert_eq!(MatrixView::from(&rows).find_non_finite(), Some((1, 1)));
        let values = [1.0, 2.0, f64::NAN, f64::NAN];
        let sparse = MatrixView::sparse(&[0, 2, 2, 2, 4], &[0, 2, 5, 6], &values, 7).unwrap();
        assert_eq!(sparse.find_non_finite(), Some((3, 5)));
    }
}
