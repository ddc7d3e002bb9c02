//! Training, and the search.

use mercer_data::ClassNames;
use mercer_perceptron::{Patience, Weighted};
use mercer_pipeline::{Evaluation, Plan, Targets, Task, Unscaled};
use mercer_svm::{Predictions, Search, Split};
use mercer_table::Choices;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::Matrix;
use crate::error::{invalid, of_pipeline};
use crate::model::Model;
use crate::pool::Pool;
use crate::raw::RawExamples;
use crate::settings;

type Read<'py, T> = PyReadonlyArray1<'py, T>;

/// `_arrays.Examples`.
#[derive(FromPyObject)]
pub(crate) struct Examples<'py> {
    x: Matrix<'py>,
    classes: Option<(Vec<String>, Read<'py, u32>)>,
    numbers: Option<Read<'py, f64>>,
    weights: Option<Read<'py, f64>>,
}

impl Examples<'_> {
    fn data(&self) -> PyResult<Unscaled<'_>> {
        let (class_names, targets) = match (&self.classes, &self.numbers) {
            (Some((names, classes)), _) => {
                (&names[..], Some(Targets::Classes(classes.as_slice()?.into())))
            }
            (_, Some(numbers)) => (&[][..], Some(Targets::Numbers(numbers.as_slice()?.into()))),
            _ => (&[][..], None),
        };
        let weights = self.weights.as_ref().map(Read::as_slice).transpose()?;
        Ok(Unscaled { x: self.x.view()?, targets, class_names, weights })
    }
}

#[pyfunction]
pub(crate) fn class_numbers(names: Vec<String>) -> Vec<u32> {
    ClassNames::of(&names.iter().collect()).1
}

/// `_perceptron.Steps`.
#[derive(FromPyObject)]
pub(crate) struct Steps<'py> {
    class_weights: Vec<f64>,
    bias_rate: f64,
    start: Option<Read<'py, f64>>,
    patience: Option<(u64, f64)>,
    held_out: Read<'py, usize>,
}

/// Only a perceptron has `steps`.
#[pyfunction(signature = (pool, examples, settings, steps = None))]
pub(crate) fn fit(
    pool: &Pool,
    examples: Examples<'_>,
    settings: &Bound<'_, PyDict>,
    steps: Option<Steps<'_>>,
) -> PyResult<Model> {
    let (data, (settings, limits)) = (examples.data()?, settings::read(settings)?);
    let Some(steps) = steps else {
        let fit = pool.run(|cancellation| data.fit(&settings, cancellation.oversight(limits)))?;
        return fit.map(Model).map_err(of_pipeline);
    };
    let (ones, held_out) = (vec![1.0; data.x.rows()], steps.held_out.as_slice()?);
    let patience = |(passes, tolerance)| Patience { passes, tolerance, held_out };
    let weighted = Weighted {
        row_weights: data.weights.unwrap_or(&ones),
        class_weights: &steps.class_weights,
        bias_rate: steps.bias_rate,
        start: steps.start.as_ref().map(Read::as_slice).transpose()?,
        patience: steps.patience.map(patience),
    };
    let fit = pool.run(|it| data.fit_perceptron(&settings, weighted, it.oversight(limits)))?;
    fit.map(Model).map_err(of_pipeline)
}

/// Trains as the command does. Also returns any out-of-fold scores as JSON, and any warnings.
#[pyfunction]
pub(crate) fn fit_raw(
    pool: &Pool,
    examples: RawExamples<'_>,
    settings: &Bound<'_, PyDict>,
    numeric: Vec<String>,
    categorical: Vec<String>,
    text: Vec<String>,
) -> PyResult<(Model, String, Vec<String>)> {
    let (data, (settings, limits)) = (examples.borrow()?, settings::read(settings)?);
    let choices = Choices { numeric, categorical, text, ..Choices::default() };
    let fit = pool.run(|cancellation| {
        let examples = data.for_training(settings.task == Some(Task::Regress), choices)?;
        let plan = Plan::new(&settings, examples)?;
        plan.fit(limits, cancellation.oversight(limits).observer).map(|it| (it, plan.warnings()))
    })?;
    let (pipeline, mut warnings) = fit.map_err(of_pipeline)?;
    let metric = settings.options.metric_for(pipeline.encoder().task());
    let evaluation = pipeline.out_of_fold().map(|done| &done.evaluation);
    let scores = evaluation.map(Evaluation::summary).unwrap_or_default();
    warnings.extend(evaluation.and_then(|it| it.warning(metric)));
    Ok((Model(pipeline), serde_json::to_string(&scores).map_err(invalid)?, warnings))
}

/// `_search_part.SearchPart`.
#[derive(FromPyObject)]
pub(crate) struct SearchPart<'py> {
    is_grid: bool,
    costs: Option<Vec<f64>>,
    gammas: Option<Vec<f64>>,
    splits: Vec<(Read<'py, usize>, Read<'py, usize>)>,
}

/// Returns the trials as JSON.
#[pyfunction]
pub(crate) fn search(
    pool: &Pool,
    examples: Examples<'_>,
    settings: &Bound<'_, PyDict>,
    search_part: SearchPart<'_>,
    score_trial: Py<PyAny>,
) -> PyResult<String> {
    let (data, (settings, limits)) = (examples.data()?, settings::read(settings)?);
    let search = if search_part.is_grid { Search::grid() } else { Search::adaptive() };
    let search = search_part.costs.into_iter().fold(search.seed(settings.seed), Search::c);
    let search = search_part.gammas.into_iter().fold(search, Search::gamma);
    let split = |(train, test): &(Read<'_, usize>, Read<'_, usize>)| {
        Ok(Split { train: train.as_slice()?.into(), test: test.as_slice()?.into() })
    };
    let splits = search_part.splits.iter().map(split).collect::<PyResult<Vec<_>>>()?;
    let trials = pool.run(|cancellation| {
        let score = |found: &Predictions<'_, u32>| {
            let score = Python::attach(|py| {
                let predicted = PyArray1::from_slice(py, found.predicted);
                let (c, gamma) = (found.setting.c, found.setting.gamma);
                let arguments = (c, gamma, predicted, PyArray1::from_slice(py, found.scores));
                score_trial.call1(py, arguments)?.extract(py)
            });
            score.map_err(|cause| cancellation.request(cause)).unwrap_or(f64::NAN)
        };
        data.search(&settings, (&search, &splits), &score, cancellation.oversight(limits))
    })?;
    serde_json::to_string(&trials.map_err(of_pipeline)?).map_err(invalid)
}
