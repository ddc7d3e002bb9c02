//! The ways to start a fit, in either form.

use mercer_data::Classes;
use mercer_data::input::{kept_rows, rows};
use mercer_estimator::{Classification, Estimator, FitResult, Predictor};
use mercer_linalg::{AsVector, IntoMatrix, MatrixView};

use crate::examples::Examples;
use crate::{Error, Fit, Perceptron, Report};

/// [`Primal`](crate::Primal) or [`Dual`](crate::Dual).
pub trait Form: Sized {
    /// What it learns from labels of type `L`.
    type Model<L: PartialOrd + Clone>: Predictor<Target = L, Error = Error>;

    #[doc(hidden)]
    fn train<L: PartialOrd + Clone>(
        settings: &Perceptron<Self>,
        x: MatrixView<'_>,
        labelled: (Examples, Classes<L>),
    ) -> Fitted<Self, L>;
}

pub(crate) type Fitted<F, L> = Result<Fit<<F as Form>::Model<L>>, Error>;

/// A reference to one weight for each row, or in primal form a [`Weighted`](crate::Weighted).
pub trait SampleWeights<F: Form, L: PartialOrd + Clone> {
    #[doc(hidden)]
    fn train(self, settings: &Perceptron<F>, x: MatrixView<'_>, labels: &[L]) -> Fitted<F, L>;
}

impl<F: Form, L: PartialOrd + Clone, V: AsVector<f64> + ?Sized> SampleWeights<F, L> for &V {
    fn train(self, settings: &Perceptron<F>, x: MatrixView<'_>, labels: &[L]) -> Fitted<F, L> {
        let weights = self.as_vector();
        let kept = kept_rows(x, &weights)?;
        let (mut examples, classes) = Examples::with_classes(x, labels, Some(&kept))?;
        if kept.iter().any(|&row| weights[row] != 1.0) {
            examples.weights = weights.into_owned();
        }
        F::train(settings, x, (examples, classes))
    }
}

impl<F: Form> Perceptron<F> {
    /// Trains on the rows of `x`.
    pub fn fit<'a, L: PartialOrd + Clone>(
        &self,
        x: impl IntoMatrix<'a>,
        labels: &(impl AsVector<L> + ?Sized),
    ) -> Result<Fit<F::Model<L>>, Error> {
        let x = rows(x)?;
        F::train(self, x.view(), Examples::with_classes(x.view(), &labels.as_vector(), None)?)
    }

    /// Trains on the rows that `order` lists, in that order. A row may come more than once.
    pub fn fit_rows<'a, L: PartialOrd + Clone>(
        &self,
        x: impl IntoMatrix<'a>,
        labels: &(impl AsVector<L> + ?Sized),
        order: &[usize],
    ) -> Result<Fit<F::Model<L>>, Error> {
        let (x, labels) = (rows(x)?, labels.as_vector());
        F::train(self, x.view(), Examples::with_classes(x.view(), &labels, Some(order))?)
    }

    /// Trains with a sample weight for each row, which multiplies its updates: 0 is as if absent,
    /// and 2 counts double. Novikoff's bound is given only if every weight is 0 or 1.
    #[doc(alias = "sample_weight")]
    pub fn fit_weighted<'a, L: PartialOrd + Clone>(
        &self,
        x: impl IntoMatrix<'a>,
        labels: &(impl AsVector<L> + ?Sized),
        weights: impl SampleWeights<F, L>,
    ) -> Result<Fit<F::Model<L>>, Error> {
        weights.train(self, rows(x)?.view(), &labels.as_vector())
    }
}

impl<F: Form, L: PartialOrd + Clone> Estimator<L> for Perceptron<F> {
    type Task = Classification;
    type Model = F::Model<L>;
    type Report = Report;
    type Error = Error;

    fn fit_view(&self, x: MatrixView<'_>, labels: &[L], weights: &[f64]) -> FitResult<Self, L> {
        weights.train(self, x, labels)
    }
}
