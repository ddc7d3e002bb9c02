//! The settings of a blend, and its training.

use std::marker::PhantomData;
use std::time::Duration;

use mercer_data::input::{check_class_count, check_count, kept_rows, rows_with_targets};
use mercer_data::{Affine, Classes, SplitConstraints};
use mercer_estimator::shared::*;
use mercer_estimator::{fit_methods, impl_estimator};
use mercer_nn::table::Column;

use crate::outcome::Outcome;
use crate::training::Settings;
use crate::{BlendModel, BlendReport, Ensemble, Error, Family};

/// An automatic model, for [`Classification`] into labels `L` or for [`Regression`]. It takes
/// features as they are, with no scaling.
#[derive(Clone, Debug)]
#[doc(alias("AutoML", "StackingClassifier", "StackingRegressor"))]
pub struct Blend<Task, L = f64> {
    settings: Settings,
    task: PhantomData<(Task, L)>,
}

impl<Task, L> Default for Blend<Task, L> {
    fn default() -> Self {
        Self { settings: Settings::default(), task: PhantomData }
    }
}

impl<Task, L> Blend<Task, L> {
    /// What the features stand for. By default each is a number.
    pub fn columns(mut self, columns: Vec<Column>) -> Self {
        self.settings.columns = Some(columns);
        self
    }

    /// The families to try. By default, all that suit the table's size.
    pub fn families(mut self, families: &[Family]) -> Self {
        self.settings.families = Some(families.into());
        self
    }

    /// Cross-validates on so many folds. By default there are 8, of which a large table holds out
    /// only some.
    pub fn folds(mut self, folds: usize) -> Self {
        self.settings.folds = Some(folds);
        self
    }

    /// Decides the folds, and all that is random in the members. 0 by default.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Holds out whole groups, or the latest rows.
    pub fn constraints(mut self, constraints: SplitConstraints) -> Self {
        self.settings.constraints = constraints;
        self
    }

    mercer_monitor::oversight_setters!(settings.oversight);

    /// About how long training on `x` takes at most, on the current rayon pool. A regression has
    /// 0 `classes`.
    pub fn forecast(&self, x: MatrixView<'_>, classes: usize) -> Result<Duration, Error> {
        self.settings.forecast(x, if classes > 2 { classes } else { 1 })
    }
}

impl<L: PartialOrd + Clone> Blend<Classification, L> {
    /// Minimises the log loss.
    pub fn classifier() -> Self {
        Self::default()
    }

    fit_methods!(labels: L => FitResult<Self, L>);

    fn train(&self, x: MatrixView<'_>, labels: &[L], weights: &[f64]) -> FitResult<Self, L> {
        check_count(x, "labels", labels.len())?;
        let rows = kept_rows(x, weights)?;
        let classes = Classes::to_learn(rows.iter().map(|&row| (row, &labels[row])))?;
        let count = classes.labels().len();
        check_class_count(count, rows.len())?;
        let numbers = rows.iter().map(|&row| classes.index_of(&labels[row]).unwrap_or(0) as f64);
        let outcome = Outcome::of_classes(count);
        let Fit { model, report } =
            self.settings.fit(x, &rows, outcome, numbers.collect(), weights)?;
        Ok(Fit { model: BlendModel { classes: classes.labels().into(), ensemble: model }, report })
    }
}

impl Blend<Regression> {
    /// Minimises the squared error.
    pub fn regressor() -> Self {
        Self::default()
    }

    fit_methods!(targets: f64 => FitResult<Self, f64>);

    fn train(&self, x: MatrixView<'_>, targets: &[f64], weights: &[f64]) -> FitResult<Self, f64> {
        let rows = rows_with_targets(x, targets, weights)?;
        let kept = Vec::from_iter(rows.iter().map(|&row| targets[row]));
        let outcome = Outcome::of_numbers(&kept, Affine::standardising(targets, Some(weights))?);
        let scaled = kept.into_iter().map(|it| outcome.scale(it)).collect();
        self.settings.fit(x, &rows, outcome, scaled, weights)
    }
}

impl_estimator!([L: PartialOrd + Clone] Blend<Classification, L>: Classification, L => BlendModel<L>, BlendReport);
impl_estimator!([] Blend<Regression>: Regression, f64 => Ensemble, BlendReport);
