//! The decision rule: how a classifier's scores or probabilities become a class.
//!
//! Every prediction of a pipeline is made here, whoever asks: a fold, an evaluation, the command
//! or Python. The rule is saved with the model, so a model predicts as it did when it was scored.

use mercer_data::metrics::against_the_rest;
use mercer_data::most_probable;
use mercer_linalg::MatrixView;
use serde::{Deserialize, Serialize};

use crate::model::{Model, function_count};
use crate::{Error, Targets, Task};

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
}

impl Rule {
    /// Whether it has an entry for each of `model`'s classes, and what it needs of it.
    pub(crate) fn suits(&self, model: &dyn Model) -> bool {
        let count = model.classes().len();
        let is_whole = match self {
            Self::WeightedProbability(weights) => {
                model.has_probabilities() && weights.len() == count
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
            Self::HighestScore { breaks_ties: false, .. } => "highest_score",
            Self::HighestScore { breaks_ties: true, .. } => "highest_score_breaking_ties",
        }
    }
}

impl dyn Model {
    /// The prediction for each scaled row.
    pub(crate) fn decide(&self, rule: Option<&Rule>, x: MatrixView<'_>) -> Result<Targets, Error> {
        match rule {
            None => self.predict(x),
            Some(Rule::WeightedProbability(_)) => {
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
            Some(Rule::WeightedProbability(weights)) => {
                let winner = |row| self.classes()[most_probable(row, |index| weights[index])];
                probabilities.chunks(weights.len()).map(winner).collect()
            }
            Some(Rule::HighestScore { .. }) => self.decide(rule, x)?.classes()?.to_vec(),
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
