//! NumPy's arrays as Mercer's views, and back.

use std::ops::{self, RangeBounds};

use mercer_linalg::MatrixView;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::error::{invalid, of_pipeline};
use crate::pool::Pool;

/// Enough to keep every thread busy.
const BATCH_ROWS: usize = 1 << 14;
/// For so few, waking another thread would take longer than it saves.
const FEW_ROWS: usize = 32;

/// Values that Python gets as an array, with no copy.
pub(crate) struct Array<T>(pub(crate) Vec<T>);

impl<'py, T: numpy::Element> IntoPyObject<'py> for Array<T> {
    type Target = PyArray1<T>;
    type Output = Bound<'py, PyArray1<T>>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(self.0.into_pyarray(py))
    }
}

#[derive(FromPyObject)]
pub(crate) enum Floats<'py> {
    F64(PyReadonlyArray1<'py, f64>),
    F32(PyReadonlyArray1<'py, f32>),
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
        let starts = self.pattern.as_ref().map(|(starts, _)| starts.as_slice()).transpose()?;
        self.window(self.shape.0, .., starts.unwrap_or_default())
    }

    /// The outputs for every row, a batch at a time, so that Ctrl-C waits only for one batch.
    pub(crate) fn outputs(
        &self,
        pool: &Pool,
        predict: impl Fn(MatrixView<'_>) -> Result<Vec<f64>, mercer_pipeline::Error> + Sync,
    ) -> PyResult<Array<f64>> {
        let ((rows, cols), mut outputs) = (self.shape, Vec::new());
        if rows <= FEW_ROWS {
            let x = self.view()?;
            return pool.run_small(|| predict(x))?.map(Array).map_err(of_pipeline);
        }
        for first in (0..rows).step_by(BATCH_ROWS) {
            Python::attach(|py| py.check_signals())?;
            let (end, mut starts) = (rows.min(first + BATCH_ROWS), Vec::new());
            let mut span = first.saturating_mul(cols)..end.saturating_mul(cols);
            if let Some((all, _)) = &self.pattern {
                let own = all.as_slice()?.get(first..=end).ok_or_else(misshapen)?;
                span = own[0]..own[end - first];
                starts.extend(own.iter().map(|start| start.wrapping_sub(span.start)));
            }
            let x = self.window(end - first, span, &starts)?;
            match pool.run(|_| predict(x))? {
                Ok(more) => outputs.extend(more),
                // Asked of all the rows, the error names the user's row, and not the batch's.
                Err(_) if first > 0 => {
                    let whole = self.view()?;
                    return pool.run(|_| predict(whole))?.map(Array).map_err(of_pipeline);
                }
                Err(error) => return Err(of_pipeline(error)),
            }
        }
        Ok(Array(outputs))
    }

    /// So many `rows`, whose values are those in `span`. Sparse ones have these `starts` within it.
    fn window<'a>(
        &'a self,
        rows: usize,
        span: impl RangeBounds<usize>,
        starts: &'a [usize],
    ) -> PyResult<MatrixView<'a>> {
        let (span, cols) = ((span.start_bound().cloned(), span.end_bound().cloned()), self.shape.1);
        let columns = self.pattern.as_ref().map(|(_, columns)| part(columns, span)).transpose()?;
        let view = match (&self.values, columns) {
            (Floats::F64(all), None) => MatrixView::dense(part(all, span)?, rows, cols),
            (Floats::F32(all), None) => MatrixView::dense(part(all, span)?, rows, cols),
            (Floats::F64(all), Some(at)) => MatrixView::sparse(starts, at, part(all, span)?, cols),
            (Floats::F32(all), Some(at)) => MatrixView::sparse(starts, at, part(all, span)?, cols),
        };
        view.map_err(invalid)
    }
}

fn part<'a, T: numpy::Element>(
    array: &'a PyReadonlyArray1<'_, T>,
    span: (ops::Bound<usize>, ops::Bound<usize>),
) -> PyResult<&'a [T]> {
    array.as_slice()?.get(span).ok_or_else(misshapen)
}

fn misshapen() -> PyErr {
    invalid("the matrix's arrays do not fit its shape")
}

/// Compressed rows, as SciPy takes them: values, columns and starts.
#[derive(IntoPyObject)]
pub(crate) struct SparseRows(Array<f64>, Array<usize>, Array<usize>);

impl SparseRows {
    pub(crate) fn new() -> Self {
        Self(Array(Vec::new()), Array(Vec::new()), Array(vec![0]))
    }

    pub(crate) fn push(&mut self, row: impl IntoIterator<Item = (usize, f64)>) {
        let Self(Array(values), Array(columns), Array(starts)) = self;
        for (column, value) in row {
            columns.push(column);
            values.push(value);
        }
        starts.push(values.len());
    }
}
