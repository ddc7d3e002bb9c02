//! The flags that override how a saved classifier decides.

use mercer_pipeline::{Error, Pipeline};

use super::values;

#[derive(clap::Args)]
pub(crate) struct DecisionArgs {
    /// Predict the positive class wherever its probability is at least this [default: the model's rule]
    #[arg(long, value_name = "P", value_parser = values::probability)]
    threshold: Option<f64>,

    /// Of two classes, the one of interest [default: the model's]
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
    positive: Option<String>,
}

impl DecisionArgs {
    pub(crate) fn apply(&self, pipeline: Pipeline) -> Result<Pipeline, Error> {
        let pipeline =
            self.positive.iter().try_fold(pipeline, |it, label| it.with_positive(label))?;
        self.threshold.into_iter().try_fold(pipeline, Pipeline::with_threshold)
    }
}
