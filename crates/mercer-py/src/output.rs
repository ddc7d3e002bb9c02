//! What a model says of each row, as plain numbers.

use mercer_pipeline::{Encoded, Error, Pipeline, Targets};

/// `_arrays.Output`.
#[derive(Clone, Copy, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Output {
    /// A regression's number, or a class's index.
    Prediction,
    Scores,
    Probabilities,
}

impl Output {
    pub(crate) fn of(self, pipeline: &Pipeline, x: &Encoded<'_>) -> Result<Vec<f64>, Error> {
        match self {
            Self::Prediction => Ok(match pipeline.predict_targets(x)? {
                Targets::Classes(classes) => classes.into_iter().map(f64::from).collect(),
                Targets::Numbers(numbers) => numbers,
            }),
            Self::Scores => pipeline.scores(x),
            Self::Probabilities => pipeline.probabilities(x),
        }
    }
}
