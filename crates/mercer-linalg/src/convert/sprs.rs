use std::ops::Deref;

use sprs::{CsMatBase, CsMatViewI, CsVecBase, CsVecViewI, SpIndex};

use crate::{CowMatrix, Element, IntoMatrix, Matrix, ShapeError};

fn stack<'a, 'b, T: Element, I: SpIndex + 'b>(
    rows: impl Iterator<Item = CsVecViewI<'b, T, I>>,
    cols: usize,
) -> Result<CowMatrix<'a>, ShapeError> {
    u32::try_from(cols).map_err(|_| ShapeError::TooWide(cols))?;
    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in rows {
        columns.extend(row.indices().iter().map(|column| column.index() as u32));
        values.extend_from_slice(row.data());
        starts.push(values.len());
    }
    Matrix::sparse(starts, columns, values, cols)?.into_matrix()
}

impl<'a, T: Element, I: SpIndex, P: SpIndex> IntoMatrix<'a> for CsMatViewI<'_, T, I, P> {
    fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError> {
        match self.is_csr() {
            true => stack(self.outer_iterator(), self.cols()),
            false => stack(self.to_csr().outer_iterator(), self.cols()),
        }
    }
}

impl<'a, T: Element, I: SpIndex, P: SpIndex, Starts, Indices, Values> IntoMatrix<'a>
    for &CsMatBase<T, I, Starts, Indices, Values, P>
where
    Starts: Deref<Target = [P]>,
    Indices: Deref<Target = [I]>,
    Values: Deref<Target = [T]>,
{
    fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError> {
        self.view().into_matrix()
    }
}

impl<'a, T: Element, I: SpIndex, Indices, Values> IntoMatrix<'a>
    for &CsVecBase<Indices, Values, T, I>
where
    Indices: Deref<Target = [I]>,
    Values: Deref<Target = [T]>,
{
    fn into_matrix(self) -> Result<CowMatrix<'a>, ShapeError> {
        stack(std::iter::once(self.view()), self.dim())
    }
}
