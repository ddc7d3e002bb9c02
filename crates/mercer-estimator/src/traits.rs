//! Settings that can be fitted, and models that predict.

use std::error::Error;

use mercer_data::input::{InputError, rows};
use mercer_linalg::{AsVector, IntoMatrix, MatrixView};

use crate::{Fit, HasStatus, Task};

/// What the estimator `E` returns for targets of type `T`.
pub type FitResult<E, T> = Result<
    Fit<<E as Estimator<T>>::Model, <E as Estimator<T>>::Report>,
    <E as Estimator<T>>::Error,
>;

/// The hyperparameters of a supervised model whose targets are of type `T`.
pub trait Estimator<T: Clone> {
    /// [`Classification`](crate::Classification) or [`Regression`](crate::Regression).
    type Task: Task<T>;
    /// The fitted model.
    type Model: Predictor<Target = T, Error = Self::Error>;
    /// Why the solver stopped, with any certificate.
    type Report: HasStatus;
    /// What was wrong with the input. Stopping short is a status, not an error.
    type Error: Error + From<InputError> + Send + Sync + 'static;

    /// [`fit_weighted`](Self::fit_weighted), once its input is converted.
    fn fit_view(&self, x: MatrixView<'_>, targets: &[T], weights: &[f64]) -> FitResult<Self, T>;

    /// Trains on the rows of `x`.
    fn fit<'a>(
        &self,
        x: impl IntoMatrix<'a>,
        targets: &(impl AsVector<T> + ?Sized),
    ) -> FitResult<Self, T> {
        let x = rows(x)?;
        self.fit_view(x.view(), &targets.as_vector(), &vec![1.0; x.view().rows()])
    }

    /// Trains with a sample weight for each row. A row of weight 0 is as if absent.
    #[doc(alias = "sample_weight")]
    fn fit_weighted<'a>(
        &self,
        x: impl IntoMatrix<'a>,
        targets: &(impl AsVector<T> + ?Sized),
        weights: &(impl AsVector<f64> + ?Sized),
    ) -> FitResult<Self, T> {
        self.fit_view(rows(x)?.view(), &targets.as_vector(), &weights.as_vector())
    }
}

/// A fitted model.
pub trait Predictor {
    /// A class's label, a regression's value, or whether a row is an inlier.
    type Target;
    /// What was wrong with the rows.
    type Error: Error + From<InputError> + Send + Sync + 'static;

    /// [`predict`](Self::predict), once its input is converted.
    fn predict_view(&self, x: MatrixView<'_>) -> Result<Vec<Self::Target>, Self::Error>;

    /// One prediction for each row of `x`.
    fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<Self::Target>, Self::Error> {
        self.predict_view(rows(x)?.view())
    }
}
