//! A trained pipeline.

use std::io;
use std::path::PathBuf;

use mercer_pipeline::{Encoding, Pipeline};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrays::{Array, Compressed, Matrix, SparseRows};
use crate::error::{invalid, of_file, of_pipeline};
use crate::output::Output;
use crate::pool::Pool;
use crate::settings::named;
use crate::table::{self, Column};

#[pyclass(frozen, module = "mercer._mercer")]
pub(crate) struct Model(pub(crate) Pipeline);

#[pymethods]
impl Model {
    #[staticmethod]
    fn from_bytes(py: Python<'_>, pool: &Pool, bytes: &[u8]) -> PyResult<Self> {
        pool.run(py, |_| Pipeline::read_from(bytes).map(Self).map_err(of_file))
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let mut bytes = Vec::new();
        py.detach(|| self.0.write_to(&mut bytes)).map_err(of_file)?;
        Ok(PyBytes::new(py, &bytes))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(&path)).map_err(|error| match error {
            mercer_store::Error::Io(error) => {
                io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
            }
            other => of_file(other),
        })
    }

    fn with_columns(&self, columns: Vec<(String, f64)>, target: Option<&str>) -> PyResult<Self> {
        let columns = Encoding::numeric(&columns, target).map_err(invalid)?;
        self.0.clone().with_columns(columns).map(Self).map_err(of_pipeline)
    }

    fn with_text_labels(&self) -> Self {
        Self(self.0.clone().with_text_labels())
    }

    fn has_text_labels(&self) -> bool {
        self.0.has_text_labels()
    }

    fn deciding_by_scores(&self, precedence: Vec<u32>, breaks_ties: bool) -> PyResult<Self> {
        self.0.clone().deciding_by_scores(precedence, breaks_ties).map(Self).map_err(of_pipeline)
    }

    fn predict<'py>(
        &self,
        py: Python<'py>,
        pool: &Pool,
        output: &str,
        x: Matrix<'_>,
    ) -> PyResult<Array<'py, f64>> {
        let (output, encoder) = (named::<Output>(output)?, self.0.encoder());
        Ok(x.outputs(py, pool, |x| output.of(&self.0, &encoder.encode_view(x)?))?.into_pyarray(py))
    }

    fn predict_table<'py>(
        &self,
        py: Python<'py>,
        pool: &Pool,
        output: &str,
        header: Option<Vec<String>>,
        columns: Vec<Column<'_>>,
    ) -> PyResult<(Array<'py, f64>, Vec<String>)> {
        let columns = columns.iter().map(Column::cells).collect::<PyResult<Vec<_>>>()?;
        let (output, header) = (named(output)?, header.as_deref());
        let (outputs, warnings) = pool.run(py, |cancellation| {
            table::predict(&self.0, output, header, &columns, cancellation).map_err(of_pipeline)
        })?;
        Ok((outputs.into_pyarray(py), warnings))
    }

    fn summary(&self) -> PyResult<String> {
        serde_json::to_string(&self.0.summary()).map_err(invalid)
    }

    fn class_names(&self) -> &[String] {
        self.0.encoder().class_names()
    }

    fn classes(&self) -> Vec<&str> {
        self.0.classes()
    }

    fn reads_tables(&self) -> bool {
        self.0.encoder().columns().is_some()
    }

    fn scores_pairs(&self) -> bool {
        self.0.scores_pairs()
    }

    fn has_probabilities(&self) -> bool {
        self.0.has_probabilities()
    }

    fn iterations(&self) -> &[u64] {
        self.0.iterations()
    }

    fn support<'py>(&self, py: Python<'py>) -> Array<'py, usize> {
        PyArray1::from_slice(py, self.0.support().map_or(&[], |(rows, _)| rows))
    }

    fn support_vectors<'py>(&self, py: Python<'py>) -> Compressed<'py> {
        let mut all = SparseRows::new();
        if let Some((_, vectors)) = self.0.support() {
            let scaler = self.0.encoder().scaler();
            let unscaled = |(column, value)| {
                (column, scaler.map_or(value, |scaler| scaler.map(column).undo(value)))
            };
            let entries =
                |row| vectors.row(row).entries().map(unscaled).filter(|entry| entry.1 != 0.0);
            py.detach(|| (0..vectors.rows()).for_each(|row| all.push(entries(row))));
        }
        all.into_arrays(py)
    }

    fn functions<'py>(
        &self,
        py: Python<'py>,
        pool: &Pool,
        is_dual: bool,
    ) -> PyResult<(Compressed<'py>, Vec<f64>)> {
        let (mut terms, mut biases) = (SparseRows::new(), Vec::new());
        pool.run(py, |_| {
            for decision in self.0.decisions() {
                biases.push(decision.hyperplane.as_ref().map_or(decision.bias, |it| it.intercept));
                match (decision.expansion, decision.hyperplane) {
                    (_, Some(plane)) if !is_dual => terms.push(plane.weights),
                    (expansion, _) => {
                        let (rows, coefficients) = expansion.unwrap_or_default();
                        terms.push(rows.into_iter().zip(coefficients));
                    }
                }
            }
            Ok(())
        })?;
        Ok((terms.into_arrays(py), biases))
    }
}
