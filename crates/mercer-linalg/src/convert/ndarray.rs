//! ndarray's types differ between its versions, and linfa is still on 0.16.

use std::borrow::Cow;

use crate::{AsVector, CowMatrix, Element, IntoMatrix, Matrix, MatrixView, ShapeError};

macro_rules! conversions {
    ($ndarray:ident) => {
        const _: () = {
            use $ndarray::{ArrayBase, ArrayView, Data, Dimension, Ix1};

            impl<'a, T: Element, D: Dimension> IntoMatrix<'a> for ArrayView<'a, T, D> {
                fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError> {
                    let (rows, cols) = match *self.shape() {
                        [cols] => (1, cols),
                        [rows, cols] => (rows, cols),
                        _ => return Err(ShapeError::Axes(self.ndim())),
                    };
                    if let Some(values) = self.to_slice() {
                        return MatrixView::dense(values, rows, cols)?.into_matrix();
                    }
                    let (values, _) =
                        self.as_standard_layout().into_owned().into_raw_vec_and_offset();
                    Matrix::dense(values, rows, cols)?.into_matrix()
                }
            }

            impl<'a, T: Element, S: Data<Elem = T>, D: Dimension> IntoMatrix<'a>
                for &'a ArrayBase<S, D>
            {
                fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError> {
                    self.view().into_matrix()
                }
            }

            impl<T: Clone, S: Data<Elem = T>> AsVector<T> for ArrayBase<S, Ix1> {
                fn as_vector(&self) -> Cow<'_, [T]> {
                    self.as_slice().map_or_else(|| self.to_vec().into(), Cow::Borrowed)
                }
            }
        };
    };
}

#[cfg(feature = "ndarray")]
conversions!(ndarray);
#[cfg(feature = "ndarray-16")]
conversions!(ndarray_16);

#[cfg(feature = "ndarray")]
impl<'a, T: Element, D: ndarray::Dimension> IntoMatrix<'a> for &'a ndarray::ArrayRef<T, D> {
    fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError> {
        self.view().into_matrix()
    }
}
