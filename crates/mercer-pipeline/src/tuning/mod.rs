//! Chooses a model's settings by cross-validation. A setting that the user gave stays as given.
//!
//! An SVM has a search of its own, which shares work among its fits: see [`svm`]. Any other model
//! lists some candidates, which then [`race`].

mod race;
pub(crate) mod svm;

use std::time::{Duration, Instant};

use mercer_data::Split;
use mercer_monitor::{Limits, Oversight, Status};

use crate::{Error, Facts, Metric, Options, Settings, Study, Task};

/// How to search.
#[derive(Clone, Copy, Debug)]
pub struct Tuner {
    /// Whether to score every setting in full. For an SVM those are the 110 of LIBSVM's `grid.py`.
    /// Otherwise, only the promising ones are.
    pub is_grid: bool,
    /// What to choose by. By default accuracy, or with balanced classes balanced accuracy, or R².
    pub metric: Option<Metric>,
    /// The number of folds.
    pub folds: usize,
}

impl Default for Tuner {
    fn default() -> Self {
        Self { is_grid: false, metric: None, folds: 5 }
    }
}

/// The value of each setting that a search varied. ε is in the target's own units.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Candidate {
    pub c: Option<f64>,
    pub gamma: Option<f64>,
    pub epsilon: Option<f64>,
    pub hidden: Option<Vec<usize>>,
}

impl Candidate {
    fn applied_to(&self, options: &Options) -> Options {
        Options {
            c: self.c.or(options.c),
            gamma: self.gamma.or(options.gamma),
            epsilon: self.epsilon.or(options.epsilon),
            hidden: self.hidden.clone().or(options.hidden.clone()),
            ..options.clone()
        }
    }

    /// The settings, by the names of their options.
    pub fn facts(&self) -> Facts {
        (Facts::default().with_some("c", self.c).with_some("gamma", self.gamma))
            .with_some("epsilon", self.epsilon)
            .with_some("hidden", self.hidden.as_ref())
    }
}

/// A candidate, and how well it predicted rows that it was not fitted to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// What was tried.
    pub candidate: Candidate,
    /// The metric, over the test rows of its folds together.
    pub score: f64,
    /// Whether it was fitted to all the training rows of every fold. If not, the score is an estimate.
    pub is_full: bool,
    /// A success if all its fits met their tolerance.
    pub status: Status,
}

/// All that a search tried.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// What the scores are.
    pub metric: Metric,
    /// The number of folds.
    pub folds: usize,
    /// The most thorough trial of each candidate.
    pub trials: Vec<Trial>,
    /// The winner's place among them, unless the search was stopped before any was finished.
    pub best: Option<usize>,
    /// `TimeLimit` or `Cancelled`, if the search was stopped.
    pub stopped: Option<Status>,
    /// Wall-clock time.
    pub elapsed: Duration,
}

impl Tuning {
    /// The winner.
    pub fn winner(&self) -> Option<&Trial> {
        self.trials.get(self.best?)
    }

    /// What the search has left of `limits`, for fitting the winner.
    pub fn limits_after(&self, limits: Limits) -> Limits {
        limits.after_search(self.elapsed)
    }
}

/// All that a kind of model is given to search with.
#[derive(Clone)]
pub(crate) struct Contest<'a> {
    pub(crate) study: &'a Study,
    splits: &'a [Split],
    metric: Metric,
    is_grid: bool,
    oversight: Oversight,
}

/// What a kind of model's search found.
#[derive(Default)]
pub(crate) struct Standings {
    trials: Vec<Trial>,
    best: Option<usize>,
    stopped: Option<Status>,
}

impl Tuner {
    /// Refuses what cannot go together, as far as that can be told without the data.
    pub fn check(&self, settings: &Settings) -> Result<(), Error> {
        settings.check()?;
        settings.options.refuse(&["nu"], "a search, which chooses C")?;
        match (settings.model.tune, settings.task) {
            (None, _) => Err(Error::NothingToTune(format!("the {} model", settings.model.name))),
            (_, Some(Task::OneClass)) => Err(Error::NothingToTune(Task::OneClass.to_string())),
            _ => Ok(()),
        }
    }

    fn metric_for(&self, study: &Study) -> Result<Metric, Error> {
        let is_classes = study.task == Task::Classify;
        match self.metric {
            Some(metric) if metric.is_for_classes() == is_classes => Ok(metric),
            Some(metric) => Err(Error::OtherMetric { metric, task: study.task }),
            None if !is_classes => Ok(Metric::R2),
            None if study.settings.options.class_weights.balanced => Ok(Metric::BalancedAccuracy),
            None => Ok(Metric::Accuracy),
        }
    }
}

impl Study {
    /// Searches, and takes the winner's settings as its own, so that [`into_plan`](Self::into_plan)
    /// fits it. The search leaves a quarter of a time limit for that.
    pub fn tune(&mut self, tuner: &Tuner, oversight: &Oversight) -> Result<Tuning, Error> {
        tuner.check(&self.settings)?;
        let (start, metric) = (Instant::now(), tuner.metric_for(self)?);
        self.settings.options.probability |= metric == Metric::LogLoss;
        let (splits, mut oversight) = (self.splits(tuner.folds)?, oversight.clone());
        oversight.limits = oversight.limits.for_search();

        let contest =
            Contest { study: self, splits: &splits, metric, is_grid: tuner.is_grid, oversight };
        let Standings { trials, best, stopped } =
            self.settings.model.tune.expect("checked")(&contest)?;
        match best.map(|best| &trials[best]) {
            Some(best) if best.score.is_nan() => return Err(Error::NoScore(metric)),
            Some(best) => self.settings.options = best.candidate.applied_to(&self.settings.options),
            None => {}
        }
        Ok(Tuning { metric, folds: splits.len(), trials, best, stopped, elapsed: start.elapsed() })
    }
}
