//! The decision rule: how a classifier's scores or probabilities become a class.
//!
//! Every prediction of a pipeline is made here, whoever asks: a fold, an evaluation, the command
//! or Python. The rule is saved with the model, so a model predicts as it did when it was scored.

use mercer_data::input::require;
use mercer_data::metrics::against_the_rest;
use mercer_data::most_probable;
use mercer_linalg::MatrixView;
use serde::{Deserialize, Serialize};

use crate::model::{Model, function_count};
use crate::{Error, Pipeline, Targets, Task};

/// A rule in place of the model's own, which is its most probable class or else its highest score.
/// Its lists go by index among the model's classes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Rule {
    /// The highest probability times the class's weight.
    WeightedProbability(Vec<f64>),
    /// The highest score, which for an SVM is the most pairs won. Of those that tie, the first in
    /// `precedence`.
    HighestScore {
        precedence: Vec<u32>,
        /// Whether an SVM's tied votes first go by the sums of their pairs' scores.
        breaks_ties: bool,
    },
    /// Of two classes, `class` wherever its probability is at least `threshold`.
    Threshold { class: u32, threshold: f64 },
}

impl Rule {
    /// Whether it has an entry for each of `model`'s classes, and what it needs of it.
    pub(crate) fn suits(&self, model: &dyn Model) -> bool {
        let count = model.classes().len();
        let is_whole = match self {
            Self::WeightedProbability(weights) => {
                model.has_probabilities() && weights.len() == count
            }
            &Self::Threshold { class, threshold } => {
                let is_pair = count == 2 && class < 2;
                model.has_probabilities() && is_pair && (0.0..=1.0).contains(&threshold)
            }
            Self::HighestScore { precedence, .. } => {
                let mut indices = precedence.clone();
                indices.sort_unstable();
                indices.into_iter().eq(0..count as u32)
            }
        };
        is_whole && count >= 2 && model.task() == Task::Classify
    }

    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::WeightedProbability(_) => "weighted_probability",
            Self::Threshold { .. } => "threshold",
            Self::HighestScore { breaks_ties: false, .. } => "highest_score",
            Self::HighestScore { breaks_ties: true, .. } => "highest_score_breaking_ties",
        }
    }

    /// The index of the class of a row with these `probabilities`. A rule of scores has no say there.
    pub(crate) fn choose(&self, probabilities: &[f64]) -> usize {
        match self {
            Self::WeightedProbability(weights) => most_probable(probabilities, |it| weights[it]),
            &Self::Threshold { class, threshold } => {
                let class = class as usize;
                if probabilities[class] >= threshold { class } else { 1 - class }
            }
            Self::HighestScore { .. } => most_probable(probabilities, |_| 1.0),
        }
    }
}

impl Pipeline {
    /// The same classifier, predicting its [positive class](crate::Encoder::positive_class) wherever
    /// that has a probability of at least `threshold`.
    pub fn with_threshold(self, threshold: f64) -> Result<Self, Error> {
        require((0.0..=1.0).contains(&threshold), "a threshold", "from 0 to 1", threshold)?;
        if self.encoder.class_names().len() != 2 || self.model.classes().len() != 2 {
            return Err(Error::NeedsTwoClasses("a threshold"));
        }
        let rule = Rule::Threshold { class: self.encoder.positive_class() as u32, threshold };
        rule.suits(&*self.model).then_some(()).ok_or(Error::NoProbabilities)?;
        Ok(Self { rule: Some(rule), ..self })
    }

    /// The probability from which it predicts its positive class, if it has a threshold of its own.
    pub fn threshold(&self) -> Option<f64> {
        let Some(Rule::Threshold { class, threshold }) = self.rule else { return None };
        let is_positive = class as usize == self.encoder.positive_class();
        Some(if is_positive { threshold } else { 1.0 - threshold })
    }
}

impl dyn Model {
    /// The prediction for each scaled row.
    pub(crate) fn decide(&self, rule: Option<&Rule>, x: MatrixView<'_>) -> Result<Targets, Error> {
        match rule {
            None => self.predict(x),
            Some(Rule::WeightedProbability(_) | Rule::Threshold { .. }) => {
                Ok(self.decide_with_probabilities(rule, x)?.0.into())
            }
            Some(Rule::HighestScore { precedence, breaks_ties: false })
                if precedence.is_sorted() =>
            {
                self.vote(x)
            }
            Some(Rule::HighestScore { precedence, breaks_ties }) => {
                Ok(self.highest_scores(x, precedence, *breaks_ties)?.into())
            }
        }
    }

    /// The same with each row's probabilities, one row after another.
    pub(crate) fn decide_with_probabilities(
        &self,
        rule: Option<&Rule>,
        x: MatrixView<'_>,
    ) -> Result<(Vec<u32>, Vec<f64>), Error> {
        let (own, probabilities) = self.probabilities(x)?;
        let classes = match rule {
            None => own,
            Some(Rule::HighestScore { .. }) => self.decide(rule, x)?.classes()?.to_vec(),
            Some(rule) => {
                let rows = probabilities.chunks(self.classes().len());
                rows.map(|row| self.classes()[rule.choose(row)]).collect()
            }
        };
        Ok((classes, probabilities))
    }

    fn highest_scores(
        &self,
        x: MatrixView<'_>,
        precedence: &[u32],
        breaks_ties: bool,
    ) -> Result<Vec<u32>, Error> {
        let classes = self.classes();
        let counts_votes = self.scores_pairs() && classes.len() > 2 && !breaks_ties;
        let winner = |scores: &[f64]| {
            let scores = self.by_class(scores)?;
            // What the pairs' scores add to a class's votes is under a half.
            let score = |index: u32| match scores[index as usize] {
                score if counts_votes => score.round(),
                score => score,
            };
            let higher = |best, &next| if score(next) > score(best) { next } else { best };
            Ok(classes[precedence.iter().fold(precedence[0], higher) as usize])
        };
        self.scores(x)?.chunks(function_count(self)).map(winner).collect()
    }

    /// A score for each of its classes, from one row's `scores`.
    pub(crate) fn by_class(&self, scores: &[f64]) -> Result<Vec<f64>, Error> {
        let classes = self.classes().len();
        let is_by_pair = self.scores_pairs() || classes == 2;
        Ok(if is_by_pair { against_the_rest(classes, scores)? } else { scores.to_vec() })
    }
}
