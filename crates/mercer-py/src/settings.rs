//! A dictionary of settings, as the pipeline takes them. Any but `model` may be absent.

use std::time::Duration;

use mercer_monitor::{Limits, Status};
use mercer_pipeline::{
    ClassWeights, Intercept, Kind, Metric, Options, Settings, SolverOptions, Task,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::de::DeserializeOwned;

use crate::error::invalid;

/// The variant that `name` spells.
pub(crate) fn named<T: DeserializeOwned>(name: &str) -> PyResult<T> {
    serde_json::from_value(name.into()).map_err(invalid)
}

/// As `--json` prints it.
pub(crate) fn spelled(status: Status) -> String {
    status.to_string().replace(' ', "_")
}

/// Gives up one setting at a time, so that any that is left over is noticed.
struct Arguments<'py>(Bound<'py, PyDict>);

impl<'py> Arguments<'py> {
    fn take<T: FromPyObjectOwned<'py>>(&self, key: &str) -> PyResult<Option<T>> {
        let value = self.0.call_method1("pop", (key, self.0.py().None()))?;
        value.extract::<Option<T>>().map_err(Into::into)
    }

    fn variant<T: DeserializeOwned>(&self, key: &str) -> PyResult<Option<T>> {
        self.take::<String>(key)?.as_deref().map(named).transpose()
    }
}

pub(crate) fn read(settings: &Bound<'_, PyDict>) -> PyResult<(Settings, Limits)> {
    let given = Arguments(settings.copy()?);
    let intercept = |constant| match constant {
        0.0 => Intercept::None,
        constant => Intercept::Penalised(constant),
    };
    let metric = |name: String| {
        let known = Metric::FOR_SELECTION.map(Metric::name).join(", ");
        let metric = Metric::named(&name.replace('_', "-"));
        metric.ok_or_else(|| invalid(format_args!("the metric {name:?} is not one of {known}")))
    };
    let options = Options {
        kernel: given.variant("kernel")?,
        gamma: given.take("gamma")?,
        degree: given.take("degree")?,
        coef0: given.take("coef0")?,
        c: given.take("c")?,
        nu: given.take("nu")?,
        epsilon: given.take("epsilon")?,
        tolerance: given.take("tolerance")?,
        class_weights: ClassWeights {
            balanced: given.take("balanced")?.unwrap_or(false),
            by_label: given.take("class_weights")?.unwrap_or_default(),
        },
        probability: given.take("probability")?.unwrap_or(false),
        loss: given.variant("loss")?,
        penalty: given.variant("penalty")?,
        intercept: given.take("intercept")?.map(intercept),
        learning_rate: given.take("learning_rate")?,
        epochs: given.take("epochs")?,
        shuffle: given.take("shuffle")?.unwrap_or(false),
        positive: given.take("positive")?,
        metric: given.take("metric")?.map(metric).transpose()?,
        folds: given.take("folds")?,
        // The last two are scikit-learn's conventions.
        solver: SolverOptions {
            shrinking: given.take("shrinking")?.unwrap_or(true),
            method: given.variant("method")?.unwrap_or(mercer_linear::Method::Auto),
            allows_any_class_count: true,
            weighs_the_rest: false,
        },
        ..Options::default()
    };
    let model = given.take::<String>("model")?.as_deref().and_then(Kind::named);
    let model = model.ok_or_else(|| invalid("the settings name no kind of model"))?;
    let task = |name: String| if name == "regress" { Task::Regress } else { Task::Classify };
    let task = given.take("task")?.map(task);
    let seed = given.take("seed")?.unwrap_or(0);
    let mut limits = Limits { iterations: given.take("iterations")?, ..Limits::default() };
    limits.memory = given.take("memory")?.unwrap_or(limits.memory);
    limits.time =
        given.take("seconds")?.map(Duration::try_from_secs_f64).transpose().map_err(invalid)?;
    if !given.0.is_empty() {
        return Err(invalid(format_args!("these settings are unknown: {}", given.0)));
    }
    Ok((Settings { task, model, options, seed, ..Settings::default() }, limits))
}
