//! NumPy's arrays as Mercer's views, and back.

use mercer_linalg::{MatrixView, Values};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::error::invalid;

pub(crate) type Array<'py, T> = Bound<'py, PyArray1<T>>;

#[derive(FromPyObject)]
pub(crate) enum Floats<'py> {
    F64(PyReadonlyArray1<'py, f64>),
    F32(PyReadonlyArray1<'py, f32>),
}

impl Floats<'_> {
    pub(crate) fn to_values(&self) -> PyResult<Values> {
        Ok(match self {
            Self::F64(values) => Values::F64(values.as_slice()?.into()),
            Self::F32(values) => Values::F32(values.as_slice()?.into()),
        })
    }
}

pub(crate) fn floats(py: Python<'_>, values: Values) -> Bound<'_, PyAny> {
    match values {
        Values::F64(values) => values.into_pyarray(py).into_any(),
        Values::F32(values) => values.into_pyarray(py).into_any(),
    }
}

/// `_arrays.Matrix`.
#[derive(FromPyObject)]
pub(crate) struct Matrix<'py> {
    values: Floats<'py>,
    shape: (usize, usize),
    pattern: Option<(PyReadonlyArray1<'py, usize>, PyReadonlyArray1<'py, u32>)>,
}

impl Matrix<'_> {
    pub(crate) fn view(&self) -> PyResult<MatrixView<'_>> {
        match &self.values {
            Floats::F64(values) => self.view_of(values.as_slice()?),
            Floats::F32(values) => self.view_of(values.as_slice()?),
        }
    }

    fn view_of<'a, T: mercer_linalg::Element>(
        &'a self,
        values: &'a [T],
    ) -> PyResult<MatrixView<'a>> {
        let (rows, cols) = self.shape;
        let view = match &self.pattern {
            Some((starts, at)) => {
                MatrixView::sparse(starts.as_slice()?, at.as_slice()?, values, cols)
            }
            None => MatrixView::dense(values, rows, cols),
        };
        view.map_err(invalid)
    }
}

/// Compressed rows, as SciPy takes them: values, columns and starts.
#[derive(IntoPyObject)]
pub(crate) struct Compressed<'py>(Array<'py, f64>, Array<'py, usize>, Array<'py, usize>);

/// Collects those without the GIL.
pub(crate) struct SparseRows {
    values: Vec<f64>,
    columns: Vec<usize>,
    starts: Vec<usize>,
}

impl SparseRows {
    pub(crate) fn new() -> Self {
        Self { values: Vec::new(), columns: Vec::new(), starts: vec![0] }
    }

    pub(crate) fn push(&mut self, row: impl IntoIterator<Item = (usize, f64)>) {
        for (column, value) in row {
            self.columns.push(column);
            self.values.push(value);
        }
        self.starts.push(self.values.len());
    }

    pub(crate) fn into_arrays(self, py: Python<'_>) -> Compressed<'_> {
        let Self { values, columns, starts } = self;
        Compressed(values.into_pyarray(py), columns.into_pyarray(py), starts.into_pyarray(py))
    }
}
