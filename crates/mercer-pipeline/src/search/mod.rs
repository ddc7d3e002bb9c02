//! A hyperparameter search, as a kind of model sees it.
//!
//! An SVM has a search of its own, which shares work among its fits: see [`svm`]. Any other model
//! lists some candidates, which then [`race`].

mod race;
pub(crate) mod svm;
mod trial;

use std::sync::Arc;
use std::time::Instant;

use mercer_data::Split;
use mercer_data::metrics::{ClassOutcomes, SelectionScore};
use mercer_linalg::Matrix;
use mercer_monitor::{Oversight, Progress, Status};

pub(crate) use self::trial::ranked;
pub use self::trial::{Trial, Tuning};
use crate::problem::Problem;
use crate::{Error, Metric, Options, OutOfFold, Outcomes, Targets};

/// The training set. Each of its folds learns its own scaling, imputation and categories.
pub(crate) trait Folds: Sync {
    /// Every row, encoded as the training rows of `split` have it.
    fn features(&self, split: &Split, oversight: Oversight) -> Result<Matrix, Error>;

    /// Fits and scores each of `splits`. The time limit is for all of them together.
    fn score(
        &self,
        options: &Options,
        splits: &[Split],
        oversight: &Oversight,
    ) -> Result<OutOfFold, Error>;
}

/// `oversight`, whose observer is told of a longer job than the fit at hand: one that began at `start`,
/// and has `done` of `all` its problems.
pub(crate) fn as_part(oversight: Oversight, [done, all]: [usize; 2], start: Instant) -> Oversight {
    let observer = oversight.observer.map(|observer| {
        Arc::new(move |progress: &Progress| {
            let mut whole = *progress;
            (whole.solved, whole.problems, whole.elapsed) = (done, all, start.elapsed());
            observer.observe(&whole)
        }) as _
    });
    Oversight { observer, ..oversight }
}

/// All that a kind of model is given to search with.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    /// That of the final fit, with the user's own options.
    pub(crate) problem: &'a Problem<'a>,
    /// Its features, which tell whether a fold's are the same.
    pub(crate) features: &'a Matrix,
    pub(crate) folds: &'a dyn Folds,
    pub(crate) splits: &'a [Split],
    pub(crate) metric: Metric,
    pub(crate) is_grid: bool,
    pub(crate) start: Instant,
}

impl Search<'_> {
    /// With the time that is left.
    pub(crate) fn oversight(&self) -> Oversight {
        let Oversight { limits, observer } = self.problem.oversight.clone();
        Oversight { limits: limits.for_search().after(self.start.elapsed()), observer }
    }

    /// What ranks a trial's predictions. Ties and near ties go by the log loss, which is the finest
    /// score, or else by the AUC. Class weights can skew the probabilities, but not their order.
    fn selection_score(&self, outcomes: &Outcomes) -> SelectionScore {
        let has_probabilities = matches!(outcomes, Outcomes::Classes(it) if it.has_probabilities());
        let is_weighted = self.problem.options.class_weights.is_set();
        let (metric, tie_break) = match self.metric {
            // An SVM's search picks its finalists before it has any probabilities.
            Metric::LogLoss if !has_probabilities => (Metric::Auc, Metric::Auc),
            metric if has_probabilities && !is_weighted => (metric, Metric::LogLoss),
            metric => (metric, Metric::Auc),
        };
        outcomes.selection_score(metric, tie_break)
    }

    fn result(&self, trials: Vec<Trial>, best: Option<usize>, stopped: Option<Status>) -> Tuning {
        let (metric, folds, elapsed) = (self.metric, self.splits.len(), self.start.elapsed());
        Tuning { metric, baseline: self.baseline(), folds, trials, best, stopped, elapsed }
    }

    fn baseline(&self) -> Option<f64> {
        let Problem { encoder, targets, .. } = self.problem;
        let rows = Vec::from_iter(self.splits.iter().flat_map(|split| split.test.iter().copied()));
        let outcomes = match targets.select(&rows) {
            Targets::Classes(truth) => Outcomes::Classes(ClassOutcomes {
                positive: encoder.positive_class(),
                ..ClassOutcomes::new(encoder.class_names().len(), truth, Vec::new())
            }),
            Targets::Numbers(scaled) => {
                let truth = scaled.into_iter().map(|it| encoder.target.truth(it));
                Outcomes::Numbers { truth: truth.collect(), predicted: Vec::new() }
            }
        };
        outcomes.baseline(self.metric)
    }
}
