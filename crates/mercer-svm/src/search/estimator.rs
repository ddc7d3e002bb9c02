//! An SVM as an estimator: with its settings as they are, or as a search chooses them.

use super::{Search, Trials};
use crate::{HasStatus, Report, Status};

/// An [`Svc`](crate::Svc) or [`Svr`](crate::Svr) whose `fit` is its `tune`, so that the search can go
/// inside [`WithScaling`](crate::WithScaling) or a nested cross-validation.
#[derive(Clone, Debug)]
pub struct WithSearch<E>(pub E, pub Search);

/// How the fit of a [`WithSearch`] went.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchReport {
    /// The search.
    pub trials: Trials,
    /// The fit of its best setting to all the rows.
    pub refit: Report,
}

/// That of the search if it was stopped, and else that of the fit.
impl HasStatus for SearchReport {
    fn status(&self) -> Status {
        let is_stopped = matches!(self.trials.status, Status::TimeLimit | Status::Cancelled);
        if is_stopped { self.trials.status } else { self.refit.status }
    }
}

/// `tune`, and `Estimator` with and without it, for settings with `train`, `search` and `with`.
macro_rules! estimators {
    ($svm:ident<K $(, $label:ident)?>, $task:ty, $target:ty => $model:ty) => {
        impl<K: Kernel + Clone $(, $label: PartialOrd + Clone + Sync)?> $svm<K $(, $label)?> {
            /// Hyperparameter search: cross-validates values of C, the kernel's
            /// [`gamma`](Kernel::gamma) and a regression's ε, and fits the best to all of `x`. The
            /// score is accuracy on stratified folds, or the mean squared error.
            ///
            /// A time limit covers both. The observer counts settings, and then the fit's problems.
            #[doc(alias("GridSearchCV", "HalvingGridSearchCV"))]
            pub fn tune<'a>(
                &self,
                search: &Search,
                x: impl $crate::IntoMatrix<'a>,
                targets: &(impl $crate::AsVector<$target> + ?Sized),
            ) -> Result<$crate::Tuned<$model>> {
                let x = mercer_data::input::rows(x)?;
                self.tune_weighted(search, x.view(), targets, &vec![1.0; x.view().rows()])
            }

            /// The same with a sample weight for each row, in the fits and in the score.
            pub fn tune_weighted<'a>(
                &self,
                search: &Search,
                x: impl $crate::IntoMatrix<'a>,
                targets: &(impl $crate::AsVector<$target> + ?Sized),
                weights: &(impl $crate::AsVector<f64> + ?Sized),
            ) -> Result<$crate::Tuned<$model>> {
                let (x, limits) = (mercer_data::input::rows(x)?, self.settings.oversight.limits);
                let (x, targets, weights) = (x.view(), &*targets.as_vector(), &*weights.as_vector());
                let splits = &search.splits::<$task, _>(x, targets, weights)?;
                let validation = Validation { features: $crate::Features::Shared(x), splits, weights };
                let searcher = self.clone().limits(limits.for_search());
                let trials = searcher.search(search, &validation, targets, None)?;
                let best = trials.best.map_or_else(|| self.clone(), |best| self.with(best.setting));
                let fit = best.limits(limits.after_search(trials.elapsed)).train(x, targets, weights)?;
                Ok($crate::Tuned { trials, fit })
            }
        }

        mercer_estimator::impl_estimator!(
            [K: Kernel + Clone $(, $label: PartialOrd + Clone)?] $svm<K $(, $label)?>:
            $task, $target => $model, $crate::Report
        );

        impl<K: Kernel + Clone $(, $label: PartialOrd + Clone + Sync)?> $crate::Estimator<$target>
            for $crate::WithSearch<$svm<K $(, $label)?>>
        {
            type Task = $task;
            type Model = $model;
            type Report = $crate::SearchReport;
            type Error = $crate::Error;

            fn fit_view(&self, x: MatrixView<'_>, y: &[$target], weights: &[f64])
            -> $crate::FitResult<Self, $target> {
                let $crate::Tuned { trials, fit } = self.0.tune_weighted(&self.1, x, y, weights)?;
                let report = $crate::SearchReport { trials, refit: fit.report };
                Ok(mercer_estimator::Fit { model: fit.model, report })
            }
        }
    };
}
pub(crate) use estimators;
