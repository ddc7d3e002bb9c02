//! A trained model with its encoder: predictions, scores and a second look at the certificate.

use mercer_data::metrics;
use mercer_svm::{Certificate, Report, StandardKernel, SvcModel, SvrModel};
use serde::{Deserialize, Serialize};

use crate::encoder::{Truth, UNKNOWN_CLASS};
use crate::examples::leave_out;
use crate::{Encoded, EncodedExamples, Encoder, Error, SvmRecipe};

#[derive(Clone)]
pub(crate) enum Model {
    Svc(SvcModel<StandardKernel, u32>),
    Svr(SvrModel<StandardKernel>),
}

/// How a model came about.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Training {
    /// The settings.
    pub recipe: SvmRecipe,
    /// Why the solver stopped, and its certificate, which is of the scaled problem.
    pub report: Report,
    /// The number of rows given.
    pub rows: usize,
    /// Whether the rows came with weights.
    pub is_weighted: bool,
    /// The rows that were held out, rising.
    pub held_out: Vec<usize>,
}

/// One prediction a row, in the user's own terms.
#[derive(Clone, Debug, PartialEq)]
pub enum Predictions<'a> {
    /// Labels, spelled as in training.
    Classes(Vec<&'a str>),
    /// Numbers, in the target's own units.
    Numbers(Vec<f64>),
}

/// How well a model does on some examples. Every row counts once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evaluation {
    /// For classes.
    Classes {
        /// The number of rows.
        rows: usize,
        /// The share of them that are right.
        accuracy: f64,
        /// How many have a label that training never saw. They count as wrong.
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

/// A trained model with all that lies between it and the user's data.
#[derive(Clone)]
pub struct Pipeline {
    pub(crate) encoder: Encoder,
    pub(crate) model: Model,
    pub(crate) training: Training,
}

impl Pipeline {
    /// Makes data ready for the other methods.
    pub fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    /// The settings and the certificate.
    pub fn training(&self) -> &Training {
        &self.training
    }

    /// The training rows that are support vectors, from 0 and rising.
    pub fn support(&self) -> &[usize] {
        match &self.model {
            Model::Svc(model) => model.support(),
            Model::Svr(model) => model.support(),
        }
    }

    /// Predicts each row.
    pub fn predict(&self, features: &Encoded) -> Result<Predictions<'_>, Error> {
        Ok(match &self.model {
            Model::Svc(model) => {
                let classes = model.predict(&features.0)?;
                Predictions::Classes(classes.into_iter().map(|class| self.name_of(class)).collect())
            }
            Model::Svr(model) => {
                Predictions::Numbers(self.in_own_units(&model.predict(&features.0)?))
            }
        })
    }

    /// Row after row, a score for each of the [`decisions`](Self::decisions). A positive score means
    /// the later class of its pair.
    pub fn scores(&self, features: &Encoded) -> Result<Vec<f64>, Error> {
        match &self.model {
            Model::Svc(model) => Ok(model.scores(&features.0)?),
            Model::Svr(_) => Err(Error::NeedsClasses("scores")),
        }
    }

    /// Predicts each row, and compares with its label.
    pub fn evaluate(&self, examples: &EncodedExamples) -> Result<Evaluation, Error> {
        let (features, rows) = (&examples.features.0, examples.features.rows());
        match (&self.model, &examples.truth) {
            (Model::Svc(model), Truth::Classes(truth)) => {
                let accuracy = metrics::accuracy(truth, &model.predict(features)?);
                let unknown = truth.iter().filter(|&&class| class == UNKNOWN_CLASS).count();
                Ok(Evaluation::Classes { rows, accuracy, unknown })
            }
            (Model::Svr(model), Truth::Numbers(truth)) => {
                let (truth, predicted) =
                    (self.in_own_units(truth), self.in_own_units(&model.predict(features)?));
                let mse = metrics::mean_squared_error(&truth, &predicted);
                Ok(Evaluation::Numbers { rows, mse, r2: metrics::r_squared(&truth, &predicted) })
            }
            _ => Err(Error::OtherData("it was encoded for another task")),
        }
    }

    /// Recomputes the certificate from the training data in plain `f64`, sharing nothing with the solver.
    pub fn certify(&self, examples: EncodedExamples) -> Result<Certificate, Error> {
        let EncodedExamples { features, truth, mut weights } = examples;
        let Training { rows, is_weighted, ref held_out, .. } = self.training;
        if features.rows() != rows {
            return Err(Error::OtherData("it has another number of rows"));
        } else if weights.is_some() != is_weighted {
            let cause =
                if is_weighted { "its row weights are missing" } else { "it has row weights" };
            return Err(Error::OtherData(cause));
        }
        leave_out(&mut weights, held_out, rows);
        let weights = weights.unwrap_or_else(|| vec![1.0; rows]);
        match (&self.model, truth) {
            (Model::Svc(model), Truth::Classes(truth)) if !truth.contains(&UNKNOWN_CLASS) => {
                Ok(model.certify_weighted(&features.0, &truth, &weights)?)
            }
            (Model::Svr(model), Truth::Numbers(truth)) => {
                Ok(model.certify_weighted(&features.0, &truth, &weights)?)
            }
            _ => Err(Error::OtherData("it has other labels")),
        }
    }

    pub(crate) fn name_of(&self, class: u32) -> &str {
        &self.encoder.class_names()[class as usize]
    }

    fn in_own_units(&self, scaled: &[f64]) -> Vec<f64> {
        let map = self.encoder.target_scaling();
        scaled.iter().map(|&value| map.undo(value)).collect()
    }
}
