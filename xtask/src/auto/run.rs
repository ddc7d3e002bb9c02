//! One model's fit to a table, and its scores on the test file.

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use super::files::{Files, TARGET};
use super::scores::{Predicted, Scores};
use super::sets::Measure;
use crate::command;
use crate::python::Python;
use crate::workspace::{self, Usage};

pub(super) struct Run {
    pub(super) scores: Scores,
    pub(super) usage: Usage,
}

/// The usage is that of the whole of `mercer tune`, reading and saving included.
pub(super) fn mercer(files: &Files, measure: Measure) -> Result<Run> {
    let mut tune = command::mercer("tune")?;
    tune.args(["--threads", &rayon::current_num_threads().to_string()]);
    tune.arg(files.csv("train")).args(["--target", TARGET]).arg("-o").arg(files.model());
    if measure == Measure::BalancedAccuracy {
        tune.args(["--metric", "balanced-accuracy"]);
    }
    let usage = workspace::usage_of(&mut tune)?;

    let extra = if measure == Measure::Rmse { "--interval=0.9" } else { "--probability" };
    let mut predict = command::mercer("predict")?;
    predict.arg(files.model()).arg(files.csv("test")).arg(extra);
    let predicted: Predicted = workspace::json_from(&mut predict)?;
    Ok(Run { scores: predicted.scores(&files.truth()?, measure)?, usage })
}

/// The time is that of the fit alone. `peers/table_race.py` knows the names.
pub(super) fn peer(python: &Python, name: &str, files: &Files, measure: Measure) -> Result<Run> {
    #[derive(Deserialize)]
    struct Printed {
        seconds: f64,
        predicted: Predicted,
    }
    let threads = rayon::current_num_threads();
    let race = json!({
        "peer": name, "train": files.csv("train"), "test": files.csv("test"), "target": TARGET,
        "is_regression": measure == Measure::Rmse,
        "is_balanced": measure == Measure::BalancedAccuracy, "threads": threads,
    });
    let Printed { seconds, predicted } =
        workspace::json_from(python.script("table_race.py", threads).arg(race.to_string()))?;
    let usage = Usage { seconds, peak_bytes: None };
    Ok(Run { scores: predicted.scores(&files.truth()?, measure)?, usage })
}
