//! Choosing C, γ and ε by cross-validation.
//!
//! The unit of work is a *line*: one γ and ε with C rising, which is solved on each split as a
//! regularisation path with warm starts. [`grid`] and [`adaptive`] choose the lines, and [`runner`]
//! scores them.

mod adaptive;
mod estimator;
mod grid;
mod matrices;
mod moves;
mod path;
mod rung;
mod runner;
mod sample;
mod space;
mod task;
mod trial;
mod validation;
mod workers;

use mercer_data::Folds;
use mercer_data::input::{kept_rows, require};
use mercer_linalg::MatrixView;

use self::adaptive::Plan;
pub(crate) use self::estimator::estimators;
pub use self::estimator::{SearchReport, WithSearch};
pub(crate) use self::matrices::Matrices;
use self::runner::Runner;
use self::space::{Candidates, Space};
pub(crate) use self::task::{KernelFamily, Problems, Task, with_gamma};
pub use self::trial::{Setting, Trial, Trials, Tuned};
use self::validation::training_rows;
pub use self::validation::{Features, Judge, MakeMatrix, Predictions, Score, Split, Validation};
use crate::Result;
use crate::settings::Settings;

/// Which settings to try, and on which folds.
///
/// ```
/// use mercer_svm::{Rbf, Search, Svc};
///
/// let x: Vec<[f64; 1]> = (0..200).map(|step| [f64::from(step) / 10.0]).collect();
/// let labels: Vec<bool> = x.iter().map(|[x]| (2.0 * x).sin() > 0.0).collect();
/// let tuned = Svc::new(Rbf::new(0.03)).tune(&Search::adaptive(), &x, &labels)?;
/// assert!(tuned.trials.best.unwrap().score > 0.9);
/// assert_eq!(tuned.fit.model.predict(&[[0.8], [2.4]])?, [true, false]);
/// # Ok::<(), mercer_svm::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    candidates: Candidates,
    folds: Folds,
}

impl Default for Search {
    fn default() -> Self {
        Self::adaptive()
    }
}

impl Search {
    /// Tries many settings on part of the data, and the most promising on all of it, as successive
    /// halving does. It starts from the kernel's own γ, for which 1 over the sum of the features'
    /// variances is a good value.
    pub fn adaptive() -> Self {
        Self { candidates: Candidates::default(), folds: Folds { count: 5, seed: 0 } }
    }

    /// Tries every setting on all the data. Unless given other values it takes the 110 of LIBSVM's
    /// `grid.py`, C = 2⁻⁵, 2⁻³, …, 2¹⁵ and γ = 2⁻¹⁵, 2⁻¹³, …, 2³, and the regression's own ε.
    pub fn grid() -> Self {
        let candidates = Candidates { is_grid: true, ..Candidates::default() };
        Self { candidates, ..Self::adaptive() }
    }

    /// The values of C to choose from. One value fixes it.
    pub fn c(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.candidates.c = Some(values.into_iter().collect());
        self
    }

    /// The values of γ to choose from, if the kernel has one.
    pub fn gamma(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.candidates.gamma = Some(values.into_iter().collect());
        self
    }

    /// The values of ε to choose from, in a regression.
    pub fn epsilon(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.candidates.epsilon = Some(values.into_iter().collect());
        self
    }

    /// The number of folds, unless the splits are given. The default is 5.
    pub fn folds(mut self, count: usize) -> Self {
        self.folds.count = count;
        self
    }

    /// Chooses the folds, and the adaptive search's samples. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.folds.seed = seed;
        self
    }

    /// Its folds of the rows that have weight, stratified as the task `S` has it.
    pub(crate) fn splits<S: crate::Task<T>, T: Clone>(
        &self,
        x: MatrixView<'_>,
        targets: &[T],
        weights: &[f64],
    ) -> Result<Vec<Split>> {
        let count = self.folds.count;
        require(count >= 2, "the number of folds", "at least 2", count as f64)?;
        let kept = kept_rows(x, weights)?;
        let rows = kept.len();
        require(rows >= 2, "the number of rows to cross-validate", "at least 2", rows as f64)?;
        // What is wrong with the targets is for the search to say, by the user's own row.
        let own: Vec<T> = kept.iter().filter_map(|&row| targets.get(row)).cloned().collect();
        let mut strata = vec![0; x.rows()];
        kept.iter()
            .zip(S::strata(&own).unwrap_or_default())
            .for_each(|(&row, it)| strata[row] = it);
        Ok(Split::of_folds(&self.folds.split(kept, |row| strata[row])))
    }

    /// The best few of `trials`, which are worth a costlier look, and the `untuned` setting if that
    /// was tried as thoroughly.
    pub(crate) fn finalists(&self, trials: &Trials, untuned: Setting) -> Vec<Setting> {
        let leaders =
            trial::leaders(&trials.all).into_iter().map(|trial| trial.setting).enumerate();
        let most = if self.candidates.is_grid { 6 } else { 3 };
        leaders.filter(|&(rank, it)| rank < most || it == untuned).map(|(_, it)| it).collect()
    }

    pub(crate) fn run(
        &self,
        task: &dyn Task,
        kernel: &dyn KernelFamily,
        validation: &Validation<'_>,
        settings: &Settings,
    ) -> Result<Trials> {
        settings.check()?;
        kernel.validate()?;
        let space = Space::new(&self.candidates, kernel, task.tube())?;
        let splits = validation.checked_splits()?;
        let plan = (!self.candidates.is_grid && space.cells().count() > adaptive::FINALISTS)
            .then(|| Plan::new(&splits, task));
        let planned = plan.as_ref().map_or_else(|| space.cells().count(), Plan::len);
        let may_be_stopped =
            settings.oversight.limits.time.is_some() || training_rows(&splits) > grid::LONG_ROWS;
        let (monitor, seed) = (settings.oversight.monitor(planned), self.folds.seed);
        let mut runner =
            Runner::new(task, kernel, validation, splits, seed, settings.solver, &monitor)?;
        match plan {
            Some(plan) => plan.run(&mut runner, &space)?,
            None => grid::run(&mut runner, &space, may_be_stopped)?,
        }
        Ok(runner.into_trials())
    }
}
