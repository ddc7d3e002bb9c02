//! The truth and the predictions for some rows, from which every [`Metric`] follows.

use std::ops::Range;

use super::{
    ClassCounts, Confusion, Metric, Ranking, SelectionScore, log_loss, mean, mean_absolute_error,
    mean_squared_error, r_squared,
};

/// What was true and what was predicted. Every row counts once.
#[derive(Clone, Debug)]
pub enum Outcomes {
    /// For classes.
    Classes(ClassOutcomes),
    /// For a regression.
    Numbers {
        /// Each row's target.
        truth: Vec<f64>,
        /// Each row's prediction.
        predicted: Vec<f64>,
    },
}

/// Rows' true and predicted class numbers.
#[derive(Clone, Debug)]
pub struct ClassOutcomes {
    /// How many classes the model knows.
    pub classes: usize,
    /// Of two classes, the one of interest.
    pub positive: usize,
    /// Each row's class. From `classes` up, it is one that the model does not know.
    pub truth: Vec<u32>,
    /// Each row's prediction.
    pub predicted: Vec<u32>,
    /// For the log loss: the probability that each row's true class was given. It may be empty.
    pub likelihoods: Vec<f64>,
    /// For the AUC: the scores of all the rows, some, or none.
    pub ranking: Ranking,
}

impl ClassOutcomes {
    /// Predictions with no scores or probabilities. Of two classes, the later is positive.
    pub fn new(classes: usize, truth: Vec<u32>, predicted: Vec<u32>) -> Self {
        let (likelihoods, ranking) = (Vec::new(), Ranking::new(classes));
        Self { classes, positive: 1, truth, predicted, likelihoods, ranking }
    }

    /// Counts which classes were taken for which.
    pub fn confusion(&self) -> Confusion {
        let rows = self.truth.iter().copied().zip(self.predicted.iter().copied());
        Confusion::of(self.classes, rows).with_positive(self.positive)
    }

    /// The classes that a score is of: the positive of two, or else all.
    pub fn scored_classes(&self) -> Range<usize> {
        if self.classes == 2 { self.positive..self.positive + 1 } else { 0..self.classes }
    }

    /// Whether every row has its probability.
    pub fn has_probabilities(&self) -> bool {
        !self.truth.is_empty() && self.likelihoods.len() == self.truth.len()
    }

    fn score(&self, metric: Metric) -> Option<f64> {
        match metric {
            Metric::Auc => self.ranking.auc(),
            Metric::AveragePrecision => {
                mean(self.scored_classes().filter_map(|it| self.ranking.average_precision_of(it)))
            }
            Metric::LogLoss => {
                self.has_probabilities().then(|| log_loss(self.likelihoods.iter().copied()))
            }
            _ if self.truth.len() != self.predicted.len() => None,
            _ => from_counts(&self.confusion(), metric),
        }
    }

    /// The number of rows of equal weight that a `metric` of counts is as precise as.
    fn effective_rows(&self, metric: Metric) -> f64 {
        if metric == Metric::Accuracy {
            return self.truth.len() as f64;
        }
        let confusion = self.confusion();
        let sizes = confusion.class_counts().iter().map(|counts| counts.actual as f64);
        let sizes = sizes.filter(|&size| size > 0.0);
        (sizes.clone().count() as f64).powi(2) / sizes.map(f64::recip).sum::<f64>()
    }
}

pub(super) fn from_counts(confusion: &Confusion, metric: Metric) -> Option<f64> {
    match metric {
        Metric::Accuracy => confusion.accuracy(),
        Metric::BalancedAccuracy => confusion.balanced_accuracy(),
        Metric::Precision => confusion.overall(ClassCounts::precision),
        Metric::Recall => confusion.overall(ClassCounts::recall),
        Metric::F1 => confusion.overall(ClassCounts::f1),
        _ => None,
    }
}

pub(super) fn from_errors(truth: &[f64], predicted: &[f64], metric: Metric) -> Option<f64> {
    match metric {
        _ if truth.is_empty() => None,
        Metric::Rmse => mean_squared_error(truth, predicted).ok().map(f64::sqrt),
        Metric::Mae => mean_absolute_error(truth, predicted).ok(),
        Metric::Mse => mean_squared_error(truth, predicted).ok(),
        Metric::R2 => r_squared(truth, predicted).ok()?,
        _ => None,
    }
}

impl Outcomes {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::Classes(outcomes) => outcomes.truth.len(),
            Self::Numbers { truth, .. } => truth.len(),
        }
    }

    /// The value of `metric`, unless it is for the other task or does not exist for these rows.
    pub fn score(&self, metric: Metric) -> Option<f64> {
        match self {
            Self::Classes(outcomes) => outcomes.score(metric),
            Self::Numbers { truth, predicted } => from_errors(truth, predicted, metric),
        }
    }

    /// What a search ranks them by: `metric` and, for classes, `tie_break`.
    pub fn selection_score(&self, metric: Metric, tie_break: Metric) -> SelectionScore {
        let signed = |metric: Metric| self.score(metric).map(|score| metric.signed(score));
        let score = signed(metric).unwrap_or(f64::NAN);
        let Self::Classes(outcomes) = self else { return score.into() };
        let rows = if metric.is_share() { outcomes.effective_rows(metric) } else { f64::INFINITY };
        SelectionScore::of_share(score, rows, signed(tie_break))
    }
}
