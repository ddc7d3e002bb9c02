use std::borrow::Cow;

use nalgebra::{Dim, RawStorage, Vector};

use crate::{AsVector, CowMatrix, Element, IntoMatrix, Matrix, ShapeError};

impl<'a, T: Element, R: Dim, C: Dim, S: RawStorage<T, R, C>> IntoMatrix<'a>
    for &nalgebra::Matrix<T, R, C, S>
{
    fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError> {
        Matrix::from_fn(self.nrows(), self.ncols(), |row, column| self[(row, column)]).into_matrix()
    }
}

impl<'a, T: Element, R: Dim, C: Dim, S: RawStorage<T, R, C>> IntoMatrix<'a>
    for nalgebra::Matrix<T, R, C, S>
{
    fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError> {
        (&self).into_matrix()
    }
}

impl<T: Clone, R: Dim, S: RawStorage<T, R>> AsVector<T> for Vector<T, R, S> {
    fn as_vector(&self) -> Cow<'_, [T]> {
        self.iter().cloned().collect()
    }
}
