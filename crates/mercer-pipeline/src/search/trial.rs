//! What a hyperparameter search tried.

use std::time::Duration;

use mercer_data::metrics::SelectionScore;
use mercer_linalg::sort;
use mercer_monitor::Status;

use crate::evaluation::baseline_warning;
use crate::{Metric, Options, Summary};

/// Some hyperparameters, and how well they predicted rows that they were not fitted to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// Those that the search varied, by the names of their options. ε is in the target's own units.
    pub hyperparameters: Summary,
    /// The user's options, with those.
    pub(crate) options: Options,
    /// The metric, over the test rows of its folds together.
    pub score: f64,
    /// What ranks it among the others.
    pub(super) selection: SelectionScore,
    /// Whether it was fitted to all the training rows of every fold, to the full tolerance. If not,
    /// the score is an estimate.
    pub is_full: bool,
    /// The share of each fold's training rows that it was fitted to.
    pub share: f64,
    /// How many of the folds it ran. Scores compare only at the same share and number of folds.
    pub folds: usize,
    /// A success if all its fits met their tolerance.
    pub status: Status,
}

/// All that a search tried.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "cv_results_")]
pub struct Tuning {
    /// What the scores are.
    pub metric: Metric,
    /// The score of ignoring the features, on the same rows.
    pub baseline: Option<f64>,
    /// The number of folds.
    pub folds: usize,
    /// The most thorough trial of each candidate.
    pub trials: Vec<Trial>,
    /// The winner's index among them, unless the search was stopped before any was finished.
    pub best: Option<usize>,
    /// `TimeLimit` or `Cancelled`, if the search was stopped.
    pub stopped: Option<Status>,
    /// Wall-clock time.
    pub elapsed: Duration,
}

impl Tuning {
    /// The best trial.
    pub fn winner(&self) -> Option<&Trial> {
        self.trials.get(self.best?)
    }

    /// What to tell a user if the winner is no better than the baseline. As the best of many, a share
    /// of rows must be better by a standard error.
    pub fn warning(&self) -> Option<String> {
        let best = self.winner().filter(|best| !best.score.is_nan())?;
        let gain = self.metric.signed(best.score - self.baseline?);
        baseline_warning(self.metric, gain > 0.0, gain > best.selection.standard_error())
    }
}

/// Indices of `trials`: the most thorough first, and those alike from the best down.
pub(crate) fn ranked(trials: &[Trial]) -> Vec<usize> {
    let effort = |&index: &usize| {
        let Trial { share, folds, is_full, .. } = trials[index];
        (share, folds, is_full)
    };
    let mut indices: Vec<_> = (0..trials.len()).collect();
    sort::by(&mut indices, |a, b| effort(b).partial_cmp(&effort(a)).expect("a share is a number"));
    for alike in indices.chunk_by_mut(|a, b| effort(a) == effort(b)) {
        SelectionScore::rank(alike, |&index| trials[index].selection);
    }
    indices
}
