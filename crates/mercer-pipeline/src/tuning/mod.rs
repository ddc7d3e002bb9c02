//! Chooses a model's settings by cross-validation. A setting that the user gave stays as given.
//!
//! An SVM has a search of its own, which shares work among its fits: see [`svm`]. Any other model
//! lists some candidates, which then [`race`].

mod race;
pub(crate) mod svm;
mod threshold;

use std::time::{Duration, Instant};

use mercer_data::Split;
use mercer_data::metrics::Merit;
use mercer_monitor::{Limits, Oversight, Status};

use crate::{ClassWeights, Error, Facts, Metric, Options, Outcomes, Plan, Settings, Study, Task};

/// How to search.
#[derive(Clone, Copy, Debug)]
pub struct Tuner {
    /// Whether to score every setting in full. For an SVM those are the 110 of LIBSVM's `grid.py`.
    /// Otherwise, only the promising ones are.
    pub is_grid: bool,
    /// What to choose by. By default accuracy, or with class weights balanced accuracy, or R².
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
    /// What ranks it among the others.
    merit: Merit,
    /// Whether it was fitted to all the training rows of every fold. If not, the score is an estimate.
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
pub(crate) struct Contest<'a> {
    pub(crate) study: &'a Study,
    /// The study's plan, with all its training rows.
    whole: &'a Plan,
    splits: &'a [Split],
    metric: Metric,
    is_grid: bool,
    oversight: &'a Oversight,
    start: Instant,
}

impl Contest<'_> {
    /// The same contest, judged by `metric`, as its kind of model runs it.
    fn by(&self, metric: Metric) -> Result<Standings, Error> {
        self.study.settings.model.tune.expect("checked")(&Self { metric, ..*self })
    }

    /// What ranks a trial's predictions. Ties and near ties go by the log loss, which is the finest
    /// score, or else by the AUC. Class weights can skew the probabilities, but not their order.
    fn merit(&self, outcomes: &Outcomes) -> Merit {
        let has_probabilities = matches!(outcomes, Outcomes::Classes(it) if it.has_probabilities());
        let is_weighted = self.study.settings.options.class_weights != ClassWeights::default();
        match self.metric {
            // An SVM's search picks its finalists before it has any probabilities.
            Metric::LogLoss if !has_probabilities => outcomes.merit(Metric::Auc, Metric::Auc),
            metric if has_probabilities && !is_weighted => outcomes.merit(metric, Metric::LogLoss),
            metric => outcomes.merit(metric, Metric::Auc),
        }
    }

    /// With the time that is left.
    fn oversight(&self) -> Oversight {
        let limits = self.oversight.limits.for_search().after(self.start.elapsed());
        Oversight { limits, ..self.oversight.clone() }
    }

    /// The first few of `trials`, which a search by another metric has ranked, judged anew.
    fn race_best<'a>(&self, trials: impl Iterator<Item = &'a Trial>) -> Result<Standings, Error> {
        let best = trials.take(if self.is_grid { 12 } else { 6 });
        self.race(best.map(|trial| trial.candidate.clone()).collect())
    }
}

/// What a kind of model's search found.
#[derive(Default)]
pub(crate) struct Standings {
    trials: Vec<Trial>,
    best: Option<usize>,
    stopped: Option<Status>,
}

impl Standings {
    /// Places among the trials: the most thorough first, and those alike from the best down.
    fn ranked(&self) -> Vec<usize> {
        let effort = |&place: &usize| (self.trials[place].share, self.trials[place].folds);
        let mut places: Vec<_> = (0..self.trials.len()).collect();
        places.sort_by(|a, b| effort(b).partial_cmp(&effort(a)).expect("a share is a number"));
        for alike in places.chunk_by_mut(|a, b| effort(a) == effort(b)) {
            Merit::rank(alike, |&place| self.trials[place].merit);
        }
        places
    }

    fn best_first(&self) -> impl Iterator<Item = &Trial> {
        self.ranked().into_iter().map(|place| &self.trials[place])
    }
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
        match self.metric.unwrap_or(usual_metric(study)) {
            metric if metric.is_for_classes() == (study.task == Task::Classify) => Ok(metric),
            metric => Err(Error::OtherMetric { metric, task: study.task }),
        }
    }
}

fn usual_metric(study: &Study) -> Metric {
    // Plain accuracy would choose the setting that best undoes the weights.
    let is_weighted = study.settings.options.class_weights != ClassWeights::default();
    match study.task {
        Task::Classify if is_weighted => Metric::BalancedAccuracy,
        Task::Classify => Metric::Accuracy,
        _ => Metric::R2,
    }
}

impl Study {
    /// Searches, and takes the winner's settings as its own, so that [`into_plan`](Self::into_plan)
    /// fits it. The search leaves a quarter of a time limit for that.
    pub fn tune(&mut self, tuner: &Tuner, oversight: &Oversight) -> Result<Tuning, Error> {
        self.tune_plan(&mut self.clone().into_plan()?, tuner, oversight)
    }

    /// The same for a caller that has this study's `plan` already, which takes the winner too.
    pub fn tune_plan(
        &mut self,
        plan: &mut Plan,
        tuner: &Tuner,
        oversight: &Oversight,
    ) -> Result<Tuning, Error> {
        tuner.check(&self.settings)?;
        let (start, metric) = (Instant::now(), tuner.metric_for(self)?);
        self.settings.options.probability |= metric == Metric::LogLoss;
        plan.adopt(&self.settings.options);
        let (splits, is_grid) = (&self.splits(tuner.folds)?, tuner.is_grid);

        let contest =
            Contest { study: self, whole: plan, splits, metric, is_grid, oversight, start };
        let Standings { trials, best, stopped } = match contest.by(metric)? {
            found if metric == Metric::Auc => contest.with_useful_threshold(found)?,
            found => found,
        };
        match best.map(|best| &trials[best]) {
            Some(best) if best.score.is_nan() && stopped.is_none() => {
                return Err(Error::NoScore(metric));
            }
            Some(best) => self.settings.options = best.candidate.applied_to(&self.settings.options),
            None => {}
        }
        plan.adopt(&self.settings.options);
        Ok(Tuning { metric, folds: splits.len(), trials, best, stopped, elapsed: start.elapsed() })
    }
}
