//! A trained model with its encoder: predictions, scores and a second look at the certificate.

use std::sync::Arc;

use mercer_monitor::Status;
use serde::{Deserialize, Serialize};

use crate::data::leave_out;
use crate::encoder::{Truth, UNKNOWN_CLASS};
use crate::model::Model;
use crate::rule::Rule;
use crate::{Check, Encoded, EncodedExamples, Encoder, Error, Task};

/// How a model came about.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Training {
    /// Why the solver stopped.
    pub status: Status,
    /// The number of rows given.
    pub rows: usize,
    /// Whether the rows came with weights.
    pub is_weighted: bool,
    /// The rows that were held out, rising.
    pub held_out: Vec<usize>,
}

impl Training {
    /// With no row held out.
    pub fn new(status: Status, rows: usize, is_weighted: bool) -> Self {
        Self { status, rows, is_weighted, held_out: Vec::new() }
    }
}

/// One prediction a row, in the user's own terms.
#[derive(Clone, Debug, PartialEq)]
pub enum Predictions<'a> {
    /// Labels, spelled as in training. A one-class model says 1 for inside, and -1 for outside.
    Classes(Vec<&'a str>),
    /// Numbers, in the target's own units.
    Numbers(Vec<f64>),
}

/// A trained model with all that lies between it and the user's data.
#[derive(Clone)]
pub struct Pipeline {
    pub(crate) encoder: Encoder,
    pub(crate) model: Arc<dyn Model>,
    pub(crate) rule: Option<Rule>,
    pub(crate) training: Option<Training>,
}

impl Pipeline {
    /// A model that has just been trained, or read from another program's file.
    pub(crate) fn new(encoder: Encoder, model: Arc<dyn Model>, training: Option<Training>) -> Self {
        Self { encoder, rule: model.rule(), model, training }
    }

    /// Makes data ready for the other methods.
    pub fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    /// The name of its [`Kind`](crate::Kind), or of the program whose file it came from.
    pub fn kind(&self) -> &'static str {
        self.model.name()
    }

    /// How it came about. Another program's file does not say.
    pub fn training(&self) -> Option<&Training> {
        self.training.as_ref()
    }

    /// False if a limit or the observer ended its fit before it had learnt anything.
    pub fn has_learnt(&self) -> bool {
        self.training().is_none_or(|training| !training.status.is_stopped())
            || self.model.has_learnt()
    }

    /// The classes that it can predict, sorted. One whose rows all had weight 0 is not among them.
    pub fn classes(&self) -> Vec<&str> {
        self.names_of(self.model.classes())
    }

    /// Predicts each row.
    pub fn predict(&self, features: &Encoded) -> Result<Predictions<'_>, Error> {
        Ok(match self.decide(features.0.view())? {
            Truth::Classes(classes) => Predictions::Classes(self.names_of(&classes)),
            Truth::Numbers(numbers) => Predictions::Numbers(self.in_own_units(&numbers)),
        })
    }

    /// Row after row, a score for each of the [`decisions`](Self::decisions).
    pub fn scores(&self, features: &Encoded) -> Result<Vec<f64>, Error> {
        match self.encoder.task() {
            Task::Regress => Err(Error::NoScores),
            _ => self.model.scores(features.0.view()),
        }
    }

    /// Whether [`probabilities`](Self::probabilities) has any to give.
    pub fn has_probabilities(&self) -> bool {
        self.model.has_probabilities()
    }

    /// The predictions and, row after row, the probability of each of the [`classes`](Self::classes).
    pub fn probabilities(&self, features: &Encoded) -> Result<(Predictions<'_>, Vec<f64>), Error> {
        if !self.has_probabilities() {
            return Err(Error::NoProbabilities);
        }
        let (classes, probabilities) = self.decide_with_probabilities(features.0.view())?;
        Ok((Predictions::Classes(self.names_of(&classes)), probabilities))
    }

    /// Recomputes the certificate from the training data, which is of the scaled problem.
    pub fn check(&self, examples: EncodedExamples) -> Result<Check, Error> {
        let EncodedExamples { features, truth, mut weights, .. } = examples;
        let &Training { rows, is_weighted, ref held_out, .. } =
            self.training().ok_or(Error::Foreign)?;
        let has_new_label = truth.classes().is_ok_and(|classes| classes.contains(&UNKNOWN_CLASS));
        if features.rows() != rows {
            return Err(Error::OtherData("it has another number of rows"));
        } else if weights.is_some() != is_weighted {
            let cause =
                if is_weighted { "its row weights are missing" } else { "it has row weights" };
            return Err(Error::OtherData(cause));
        } else if has_new_label && self.encoder.task() == Task::Classify {
            return Err(Error::OtherData("it has other labels"));
        }
        leave_out(&mut weights, held_out, rows);
        self.model.check(features.0.view(), &truth, &weights.unwrap_or_else(|| vec![1.0; rows]))
    }

    pub(crate) fn name_of(&self, class: u32) -> &str {
        &self.encoder.class_names()[class as usize]
    }

    fn names_of(&self, classes: &[u32]) -> Vec<&str> {
        classes.iter().map(|&class| self.name_of(class)).collect()
    }

    pub(crate) fn in_own_units(&self, scaled: &[f64]) -> Vec<f64> {
        let map = self.encoder.target_scaling();
        scaled.iter().map(|&value| map.undo(value)).collect()
    }
}
