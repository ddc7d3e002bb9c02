use faer::{Mat, MatRef};

use crate::{CowMatrix, Element, IntoMatrix, Matrix, ShapeError};

impl<'a, T: Element> IntoMatrix<'a> for MatRef<'a, T> {
    fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError> {
        Matrix::from_fn(self.nrows(), self.ncols(), |row, column| self[(row, column)]).into_matrix()
    }
}

impl<'a, T: Element> IntoMatrix<'a> for &'a Mat<T> {
    fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError> {
        self.as_ref().into_matrix()
    }
}
