//! Hyperparameter tuning by cross-validation. One that the user gave stays as given.

use std::time::Instant;

use mercer_monitor::Oversight;

use crate::search::{Search, ranked};
use crate::{Error, Kind, Metric, Plan, Scaling, Settings, Task, TrainingSet, Tuning};

/// How to search.
#[derive(Clone, Copy, Debug)]
#[doc(alias("GridSearchCV", "HalvingGridSearchCV"))]
pub struct Tuner {
    /// Whether to score every candidate in full. For an SVM those are the 110 of LIBSVM's `grid.py`.
    /// Otherwise, successive halving scores only the promising ones so.
    pub is_grid: bool,
    /// What to choose by. By default accuracy, or with class weights balanced accuracy, or R².
    pub metric: Option<Metric>,
    /// The number of folds. 5 by default.
    pub folds: usize,
}

impl Default for Tuner {
    fn default() -> Self {
        Self { is_grid: false, metric: None, folds: 5 }
    }
}

impl Tuner {
    /// The kind of model for a user who names none: on a table, the one that chooses among all the
    /// families, unless the `settings` or a grid ask for what only their own kind has.
    pub fn kind_for(&self, settings: &Settings, is_table: bool) -> Kind {
        let is_free = is_table && !self.is_grid && settings.scaling == Scaling::Auto;
        let suits = |&model: &Kind| {
            is_free
                && model.cross_validates()
                && Settings { model, ..settings.clone() }.check().is_ok()
        };
        Kind::ALL.iter().copied().find(suits).unwrap_or(settings.model)
    }

    /// Refuses what cannot go together, as far as that can be told without the data.
    pub fn check(&self, settings: &Settings) -> Result<(), Error> {
        settings.check()?;
        settings.options.refuse(&["nu"], "a search, which chooses C")?;
        Err(Error::NothingToTune(match (settings.model.tune, settings.task) {
            _ if settings.model.cross_validates() && !self.is_grid => return Ok(()),
            (None, _) => format!("the {} model", settings.model.info.name),
            (_, Some(Task::OneClass)) => Task::OneClass.to_string(),
            _ => return Ok(()),
        }))
    }
}

impl TrainingSet {
    /// Searches, and takes the winner's hyperparameters as its own, so that
    /// [`into_plan`](Self::into_plan) fits it. The search leaves a quarter of a time limit for that.
    pub fn tune(&mut self, tuner: &Tuner, oversight: &Oversight) -> Result<Tuning, Error> {
        self.tune_plan(&mut self.clone().into_plan()?, tuner, oversight)
    }

    /// The same for a caller that has this set's `plan` already, which takes the winner too.
    pub fn tune_plan(
        &mut self,
        plan: &mut Plan,
        tuner: &Tuner,
        oversight: &Oversight,
    ) -> Result<Tuning, Error> {
        tuner.check(&self.settings)?;
        let (start, metric) = (Instant::now(), tuner.metric.unwrap_or(self.default_metric()));
        if metric.is_for_classes() != (self.task == Task::Classify) {
            return Err(Error::OtherMetric { metric, task: self.task });
        }
        self.settings.options.probability |= metric == Metric::LogLoss;
        plan.set_options(&self.settings.options);

        let (problem, splits) = (&plan.problem(oversight.clone()), &self.splits(tuner.folds)?);
        let (features, is_grid) = (&plan.examples().x, tuner.is_grid);
        let search = Search { problem, features, folds: self, splits, metric, is_grid, start };
        let found = match self.run(&search)? {
            found if metric.is_ranking() => self.with_useful_threshold(&search, found)?,
            found => found,
        };
        match found.winner() {
            Some(best) if best.score.is_nan() && found.stopped.is_none() => {
                return Err(Error::NoScore(metric));
            }
            Some(best) => self.settings.options = best.options.clone(),
            None => {}
        }
        plan.set_options(&self.settings.options);
        Ok(Tuning { elapsed: start.elapsed(), ..found })
    }

    fn run(&self, search: &Search<'_>) -> Result<Tuning, Error> {
        let Kind { tune, info, .. } = self.settings.model;
        tune.ok_or_else(|| Error::NothingToTune(format!("the {} model", info.name)))?(search)
    }

    fn default_metric(&self) -> Metric {
        self.settings.options.metric_for(self.task)
    }

    /// The AUC judges how a model ranks the rows, and not its threshold: a tiny C can rank best of
    /// all, yet give every row the same class. So if the winner that was `found` gains under half of
    /// what another trial does, the best AUC among the most accurate trials wins. A trial's *gain*
    /// is the share of the baseline's mistakes that its predictions avoid.
    fn with_useful_threshold(&self, search: &Search<'_>, found: Tuning) -> Result<Tuning, Error> {
        /// A winner that gains this much needs no second search.
        const AMPLE_GAIN: f64 = 0.5;
        /// Less could be chance, so that the commonest class may well be the best for every row.
        const LEAST_GAIN: f64 = 0.1;
        let Some(best) = found.winner().filter(|_| found.stopped.is_none()) else {
            return Ok(found);
        };
        let own = search.folds.score(&best.options, search.splits, &search.oversight())?;
        if own.was_stopped() {
            return Ok(Tuning { stopped: Some(own.status), ..found });
        }
        let metric = self.default_metric();
        let baseline = own.evaluation.outcomes().baseline(metric).unwrap_or(0.0);
        let gain = |score: f64| (score - baseline) / (1.0 - baseline);
        let own = own.evaluation.score(metric).map_or(0.0, gain);
        if own >= AMPLE_GAIN {
            return Ok(found);
        }

        let accurate = self.run(&Search { metric, ..*search })?;
        let most = accurate.winner().map_or(0.0, |best| gain(best.score));
        if !(most >= LEAST_GAIN && own < most / 2.0) {
            return Ok(Tuning { stopped: accurate.stopped, ..found });
        }
        let useful = (ranked(&accurate.trials).into_iter().map(|index| &accurate.trials[index]))
            .filter(|trial| gain(trial.score) >= most / 2.0)
            .take(if search.is_grid { 12 } else { 6 })
            .map(|trial| (trial.hyperparameters.clone(), trial.options.clone()));
        let useful = search.race(&Vec::from_iter(useful), None)?;
        Ok(if useful.best.is_some() { useful } else { Tuning { stopped: useful.stopped, ..found } })
    }
}
