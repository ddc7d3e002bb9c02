//! What the models accept as rows and as targets. Data that lies row after row is borrowed, and
//! any other layout is copied once, since every solver reads by rows.

#[cfg(feature = "faer")]
mod faer;
#[cfg(feature = "nalgebra")]
mod nalgebra;
#[cfg(any(feature = "ndarray", feature = "ndarray-16"))]
mod ndarray;
#[cfg(feature = "sprs")]
mod sprs;
mod vector;

pub use self::vector::AsVector;
use crate::{Element, Matrix, MatrixView, ShapeError};

/// Data with one point a row, in `f32` or `f64`.
///
/// | data | feature |
/// | --- | --- |
/// | A [`MatrixView`] or a [`Matrix`] | |
/// | `&[[T; N]]`, `&[Vec<T>]` or `&[&[T]]`, or a reference to a `Vec` or an array of such rows | |
/// | One row: `&[T]`, `&[T; N]` or `&Vec<T>` | |
/// | An ndarray array or view in any memory order; with one axis, it is one row | `ndarray` for 0.17, `ndarray-16` for 0.16 |
/// | A nalgebra matrix or view | `nalgebra` |
/// | A sprs matrix, by rows or by columns, or a vector as one row | `sprs` |
/// | A faer `&Mat` or `MatRef` | `faer` |
#[diagnostic::on_unimplemented(
    note = "pass rows of `f32` or `f64` by reference; ndarray, nalgebra, sprs and faer each need \
            the feature of that name"
)]
pub trait IntoMatrix<'a> {
    /// Borrows or copies the rows.
    fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError>;
}

/// A matrix that is borrowed if it could be.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum CowMatrix<'a> {
    Borrowed(MatrixView<'a>),
    Owned(Matrix),
}

impl CowMatrix<'_> {
    /// Borrows the matrix.
    pub fn view(&self) -> MatrixView<'_> {
        match self {
            Self::Borrowed(view) => *view,
            Self::Owned(matrix) => matrix.view(),
        }
    }

    /// The matrix, copied if it was borrowed.
    pub fn into_owned(self) -> Matrix {
        match self {
            Self::Borrowed(view) => view.select_rows(&Vec::from_iter(0..view.rows())),
            Self::Owned(matrix) => matrix,
        }
    }
}

impl<'a, X: Into<MatrixView<'a>>> IntoMatrix<'a> for X {
    fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError> {
        Ok(CowMatrix::Borrowed(self.into()))
    }
}

impl<'a> IntoMatrix<'a> for Matrix {
    fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError> {
        Ok(CowMatrix::Owned(self))
    }
}

fn one_row<T: Element>(row: &[T]) -> Result<CowMatrix<'_>, ShapeError> {
    MatrixView::dense(row, 1, row.len())?.into_matrix()
}

fn nested<'a, T: Element>(rows: &[impl AsRef<[T]>]) -> Result<CowMatrix<'a>, ShapeError> {
    let cols = rows.first().map_or(0, |first| first.as_ref().len());
    if let Some(row) = rows.iter().position(|row| row.as_ref().len() != cols) {
        return Err(ShapeError::Ragged { row, len: rows[row].as_ref().len(), cols });
    }
    let mut values = Vec::with_capacity(rows.len() * cols);
    rows.iter().for_each(|row| values.extend_from_slice(row.as_ref()));
    Matrix::dense(values, rows.len(), cols)?.into_matrix()
}

/// Converts a slice, a `Vec` and an array of `$item`.
macro_rules! lists_of {
    ($item:ty, $convert:ident) => {
        lists_of!(@ [$item], $convert);
        lists_of!(@ Vec<$item>, $convert);
        lists_of!(@ [$item; N], $convert, N);
    };
    (@ $list:ty, $convert:ident $(, $length:ident)?) => {
        impl<'a, T: Element $(, const $length: usize)?> IntoMatrix<'a> for &'a $list {
            fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError> {
                $convert(self)
            }
        }
    };
}
lists_of!(T, one_row);
lists_of!(Vec<T>, nested);
lists_of!(&[T], nested);

#[cfg(test)]
mod tests {
    use super::*;

    fn owned<'a>(x: impl IntoMatrix<'a>) -> Result<Matrix, ShapeError> {
        x.into_matrix().map(CowMatrix::into_owned)
    }

    #[test]
    fn nested_lists_and_single_rows_keep_their_order() {
        let expected = Matrix::dense(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 2, 3);
        let rows = vec![vec![1.0, 2.0, 3.0], vec![4.0, 5.0, 6.0]];
        assert_eq!(owned(&rows), expected);
        assert_eq!(owned(&[&rows[0][..], &rows[1][..]]), expected);
        assert_eq!(owned(&rows[1]), Matrix::dense(vec![4.0, 5.0, 6.0], 1, 3));
        assert_eq!(Matrix::column_major(&[1.0, 4.0, 2.0, 5.0, 3.0, 6.0], 2, 3), expected);
    }

    #[test]
    fn ragged_rows_are_refused_even_if_they_fill_the_matrix() {
        let rows = [vec![1.0, 2.0], vec![3.0], vec![4.0, 5.0, 6.0]];
        assert_eq!(owned(&rows), Err(ShapeError::Ragged { row: 1, len: 1, cols: 2 }));
    }
}
