//! A model's predictions, held against the truth.

use mercer_data::metrics;

use crate::encoder::{Truth, UNKNOWN_CLASS};
use crate::{EncodedExamples, Error, Pipeline};

/// How well a model does on some examples. Every row counts once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evaluation {
    /// For classes, and for one class, where the labels are 1 and −1.
    Classes {
        /// The number of rows.
        rows: usize,
        /// The share of them that are right.
        accuracy: f64,
        /// The mean of −ln(the probability of the true class), if the model has probabilities.
        log_loss: Option<f64>,
        /// How many have a label that the model does not know. They count as wrong.
        unknown: usize,
    },
    /// For a regression.
    Numbers {
        /// The number of rows.
        rows: usize,
        /// The mean squared error, in the target's own units.
        mse: f64,
        /// R², unless the targets are all the same.
        r2: Option<f64>,
    },
}

impl Pipeline {
    /// Predicts each row, and compares with its label.
    pub fn evaluate(&self, examples: &EncodedExamples) -> Result<Evaluation, Error> {
        let (x, rows) = (examples.features.0.view(), examples.features.rows());
        let truth = match &examples.truth {
            Truth::Classes(truth) => truth,
            Truth::Numbers(truth) => {
                let predicted = self.in_own_units(self.model.predict(x)?.numbers()?);
                let truth = self.in_own_units(truth);
                let mse = metrics::mean_squared_error(&truth, &predicted);
                return Ok(Evaluation::Numbers {
                    rows,
                    mse,
                    r2: metrics::r_squared(&truth, &predicted),
                });
            }
        };
        let (accuracy, log_loss) = if self.has_probabilities() {
            let ((predicted, all), classes) = (self.model.probabilities(x)?, self.model.classes());
            let of_truth = all
                .chunks(classes.len())
                .zip(truth)
                .map(|(row, class)| classes.binary_search(class).map_or(0.0, |place| row[place]));
            (metrics::accuracy(truth, &predicted), Some(metrics::log_loss(of_truth)))
        } else {
            (metrics::accuracy(truth, self.model.predict(x)?.classes()?), None)
        };
        let unknown = truth.iter().filter(|&&class| class == UNKNOWN_CLASS).count();
        Ok(Evaluation::Classes { rows, accuracy, log_loss, unknown })
    }
}
