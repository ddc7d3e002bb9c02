//! Feature scaling as part of a model, so that it is fitted inside each fold and saved with it.

use mercer_data::input::{InputError, check_features, rows};
use mercer_data::{FeatureSummary, Scaler, Scaling};
use mercer_linalg::{AsVector, CowMatrix, IntoMatrix, Matrix, MatrixView};
use serde::{Deserialize, Serialize};

use crate::{Estimator, Fit, FitResult, Predictor, file_methods, impl_predictor};

/// Scales the features, and then fits an estimator to them.
#[derive(Clone, Debug)]
#[doc(alias("StandardScaler", "MinMaxScaler", "make_pipeline"))]
pub struct WithScaling<E> {
    estimator: E,
    scaling: Scaling,
    fixed: Option<Scaler>,
}

/// A model that takes features in their own units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScaledModel<M> {
    scaler: Scaler,
    model: M,
}

impl<E> WithScaling<E> {
    /// Brings each column to mean 0 and variance 1. Sparse data stays sparse.
    pub fn new(estimator: E) -> Self {
        Self { estimator, scaling: Scaling::Standard, fixed: None }
    }

    /// Another way to scale.
    pub fn scaling(mut self, scaling: Scaling) -> Self {
        self.scaling = scaling;
        self
    }

    /// A scaling that is fitted already, such as learnt scales. It is the same in every fold.
    pub fn scaler(mut self, scaler: Scaler) -> Self {
        self.fixed = Some(scaler);
        self
    }

    /// Trains on the rows of `x`. [`Estimator`] also has `fit_weighted`.
    pub fn fit<'a, T: Clone>(
        &self,
        x: impl IntoMatrix<'a>,
        targets: &(impl AsVector<T> + ?Sized),
    ) -> FitResult<Self, T>
    where
        E: Estimator<T>,
    {
        Estimator::fit(self, x, targets)
    }
}

impl<E: Estimator<T>, T: Clone> Estimator<T> for WithScaling<E> {
    type Task = E::Task;
    type Model = ScaledModel<E::Model>;
    type Report = E::Report;
    type Error = E::Error;

    fn fit_view(&self, x: MatrixView<'_>, targets: &[T], weights: &[f64]) -> FitResult<Self, T> {
        check_features(x)?;
        let scaler = match &self.fixed {
            Some(scaler) => scaler.clone(),
            None => FeatureSummary::try_of(x, Some(weights))?.scaler(self.scaling),
        };
        let scaled = scaler.try_apply(CowMatrix::Borrowed(x).into_owned())?;
        let Fit { model, report } = self.estimator.fit_view(scaled.view(), targets, weights)?;
        Ok(Fit { model: ScaledModel { scaler, model }, report })
    }
}

impl<M> ScaledModel<M> {
    /// The model of the scaled features, for its scores or probabilities.
    pub fn inner(&self) -> &M {
        &self.model
    }

    /// `x` as the [`inner`](Self::inner) model takes it.
    #[doc(alias = "transform")]
    pub fn scale<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Matrix, InputError> {
        self.scaler.try_apply(rows(x)?.into_owned())
    }

    /// One prediction for each row of `x`.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<M::Target>, M::Error>
    where
        M: Predictor,
    {
        self.model.predict_view(self.scale(x)?.view())
    }

    file_methods!();
}

impl_predictor!([M: Predictor] ScaledModel<M> => M::Target, M::Error);
