//! Hyperparameter search for any estimator.

use mercer_data::input::require;
use mercer_linalg::MatrixView;
use mercer_monitor::Status;

use crate::{CrossValidation, Estimator, Fit, FitResult, HasStatus, fit_methods, impl_estimator};

/// Cross-validates each candidate on the same folds, and fits the best to all the rows. It is an
/// estimator itself, so cross-validating it gives a nested estimate.
#[derive(Clone, Debug)]
#[doc(alias("GridSearchCV", "tune"))]
pub struct GridSearch<P, E, T> {
    candidates: Vec<(P, E)>,
    validation: CrossValidation<T>,
}

/// How a [`GridSearch`] over parameters `P` went.
#[derive(Clone, Debug, PartialEq)]
pub struct GridReport<P, Report> {
    /// The first of the candidates with the highest score.
    #[doc(alias = "best_params_")]
    pub best: P,
    /// Its score, which is a little optimistic since it was chosen by it.
    #[doc(alias = "best_score_")]
    pub score: f64,
    /// Each candidate, with its score and the worst status of its fits.
    #[doc(alias = "cv_results_")]
    pub trials: Vec<(P, f64, Status)>,
    /// The report of the fit to all the rows.
    pub refit: Report,
}

/// That of the fit to all the rows.
impl<P, Report: HasStatus> HasStatus for GridReport<P, Report> {
    fn status(&self) -> Status {
        self.refit.status()
    }
}

impl<P: Clone, E: Estimator<T>, T: Clone> GridSearch<P, E, T> {
    /// Tries the `estimator` of each of `parameters`, on five folds.
    pub fn new(parameters: impl IntoIterator<Item = P>, estimator: impl Fn(P) -> E) -> Self {
        let candidates = parameters.into_iter().map(|each| (each.clone(), estimator(each)));
        Self { candidates: candidates.collect(), validation: CrossValidation::new(5) }
    }

    /// Other folds, or another score.
    pub fn validation(mut self, validation: CrossValidation<T>) -> Self {
        self.validation = validation;
        self
    }

    fit_methods!(targets: T => FitResult<Self, T>);

    fn train(&self, x: MatrixView<'_>, targets: &[T], weights: &[f64]) -> FitResult<Self, T> {
        require(!self.candidates.is_empty(), "the number of candidates", "at least 1", 0.0)?;
        let mut trials: Vec<(P, f64, Status)> = Vec::new();
        let mut best = 0;
        for (index, (parameters, estimator)) in self.candidates.iter().enumerate() {
            let scores = self.validation.run_weighted(estimator, x, targets, weights)?;
            trials.push((parameters.clone(), scores.score, scores.status));
            // `max` makes NaN the worst.
            if scores.score > trials[best].1.max(f64::NEG_INFINITY) {
                best = index;
            }
        }
        let Fit { model, report: refit } = self.candidates[best].1.fit_view(x, targets, weights)?;
        let (best, score, _) = trials[best].clone();
        Ok(Fit { model, report: GridReport { best, score, trials, refit } })
    }
}

impl_estimator!(
    [P: Clone, E: Estimator<T>, T: Clone] GridSearch<P, E, T>: E::Task,
    T => E::Model, GridReport<P, E::Report>
);
