//! Any estimator as one of linfa's, for its datasets, metrics and cross-validation.

use linfa::DatasetBase;
use linfa::dataset::AsSingleTargets;
use linfa::traits::PredictInplace;
use mercer_linalg::Element;
use ndarray_16::{Array1, ArrayBase, Data, Ix2};

use crate::{Estimator, Fit, Predictor};

/// `Linfa(estimator)` has linfa's `Fit`, which uses a dataset's weights. It gives a `Linfa` of the
/// [`Fit`], which has linfa's `Predict`.
///
/// That trait cannot fail, so rows of another width or with NaN panic, as a wrong shape does in
/// linfa's own models. `fitted.0.model.predict(x)` returns the error instead.
#[derive(Clone, Debug)]
pub struct Linfa<T>(pub T);

/// An error of the estimator's, or of linfa's.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum LinfaError<E> {
    #[error(transparent)]
    Estimator(E),
    #[error(transparent)]
    Linfa(#[from] linfa::Error),
}

impl<E, D, Y> linfa::traits::Fit<ArrayBase<D, Ix2>, Y, LinfaError<E::Error>> for Linfa<E>
where
    E: Estimator<Y::Elem>,
    D: Data<Elem: Element>,
    Y: AsSingleTargets<Elem: Clone>,
{
    type Object = Linfa<Fit<E::Model, E::Report>>;

    fn fit(
        &self,
        data: &DatasetBase<ArrayBase<D, Ix2>, Y>,
    ) -> Result<Self::Object, LinfaError<E::Error>> {
        let (x, targets) = (&data.records, data.targets.as_single_targets());
        let fit = match data.weights.is_empty() {
            true => self.0.fit(x, &targets),
            false => self.0.fit_weighted(x, &targets, &data.weights.mapv(f64::from)),
        };
        fit.map(Linfa).map_err(LinfaError::Estimator)
    }
}

impl<M: Predictor, R, D: Data<Elem: Element>> PredictInplace<ArrayBase<D, Ix2>, Array1<M::Target>>
    for Linfa<Fit<M, R>>
{
    fn predict_inplace(&self, x: &ArrayBase<D, Ix2>, y: &mut Array1<M::Target>) {
        *y = self.0.model.predict(x).unwrap_or_else(|error| panic!("{error}")).into();
    }

    /// Empty, since labels need have no default and the prediction replaces it.
    fn default_target(&self, _: &ArrayBase<D, Ix2>) -> Array1<M::Target> {
        Vec::new().into()
    }
}
