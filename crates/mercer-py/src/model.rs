//! A trained pipeline.

use std::io;
use std::path::PathBuf;

use mercer_pipeline::{Encoding, Pipeline};
use mercer_report::{Report, Rows};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::arrays::{Array, Matrix, SparseRows};
use crate::error::{invalid, of_file, of_pipeline};
use crate::output::Output;
use crate::pool::Pool;
use crate::raw::RawExamples;
use crate::settings::named;
use crate::table::{self, Column};

#[pyclass(frozen, module = "mercer._mercer")]
pub(crate) struct Model(pub(crate) Pipeline);

#[pymethods]
impl Model {
    #[staticmethod]
    fn from_bytes(pool: &Pool, bytes: &[u8]) -> PyResult<Self> {
        pool.run(|_| Pipeline::read_from(bytes))?.map(Self).map_err(of_file)
    }

    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let mut bytes = Vec::new();
        py.detach(|| self.0.write_to(&mut bytes)).map_err(of_file)?;
        Ok(bytes)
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

    fn predict(&self, pool: &Pool, output: &str, x: Matrix<'_>) -> PyResult<Array<f64>> {
        let (output, encoder) = (named::<Output>(output)?, self.0.encoder());
        x.outputs(pool, |x| output.of(&self.0, &encoder.encode_view(x)?))
    }

    fn predict_table(
        &self,
        pool: &Pool,
        output: &str,
        header: Option<Vec<String>>,
        columns: Vec<Column<'_>>,
    ) -> PyResult<(Array<f64>, Vec<String>)> {
        let columns = table::cells(&columns)?;
        let (output, header) = (named(output)?, header.as_deref());
        let found = pool.run(|it| table::predict(&self.0, output, header, &columns, it))?;
        let (outputs, warnings) = found.map_err(of_pipeline)?;
        Ok((Array(outputs), warnings))
    }

    fn with_threshold(&self, threshold: f64) -> PyResult<Self> {
        self.0.clone().with_threshold(threshold).map(Self).map_err(of_pipeline)
    }

    fn intervals(
        &self,
        predictions: PyReadonlyArray1<'_, f64>,
        coverage: f64,
    ) -> PyResult<Array<f64>> {
        let intervals = self.0.intervals(predictions.as_slice()?, coverage).map_err(of_pipeline)?;
        Ok(Array(intervals.into_flattened()))
    }

    fn report(
        &self,
        pool: &Pool,
        title: &str,
        examples: Option<RawExamples<'_>>,
    ) -> PyResult<String> {
        let (examples, encoder) =
            (examples.as_ref().map(RawExamples::borrow).transpose()?, self.0.encoder());
        let page = pool.run(|_| {
            let examples =
                examples.map(|it| encoder.encode_examples(it.for_model(encoder)?)).transpose()?;
            let evaluation = examples.as_ref().map(|it| self.0.evaluate(it)).transpose()?;
            // Out-of-fold scores lead, since the given rows may be those of training.
            let mut report = Report::new(title, &self.0);
            if let Some(done) = self.0.out_of_fold() {
                let rows = Rows::CrossValidated { folds: done.folds };
                report = report.scored(rows, &done.evaluation, None);
            }
            if let Some(evaluation) = &evaluation {
                report = report.scored(Rows::Given("X".into()), evaluation, examples.as_ref());
            }
            report.html()
        })?;
        page.map_err(of_pipeline)
    }

    fn columns(&self) -> Vec<(String, String)> {
        self.0.encoder().sources().into_iter().map(|it| (it.name, it.description)).collect()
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

    fn support(&self) -> Array<usize> {
        Array(self.0.support().map_or_else(Vec::new, |(rows, _)| rows.into()))
    }

    fn support_vectors(&self, py: Python<'_>) -> SparseRows {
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
        all
    }

    fn functions(&self, pool: &Pool, is_dual: bool) -> PyResult<(SparseRows, Vec<f64>)> {
        let (mut terms, mut biases) = (SparseRows::new(), Vec::new());
        pool.run(|_| {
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
        })?;
        Ok((terms, biases))
    }
}
