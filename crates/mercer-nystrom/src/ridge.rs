//! Kernel ridge regression: the squared loss.

use mercer_data::input::{require, rows, rows_with_targets};
use mercer_estimator::{fit_methods, impl_estimator, impl_predictor};

use crate::loss::Loss;
use crate::machine::{Machine, model_methods};
use crate::settings::{Settings, setters};
use crate::solver::Problem;
use crate::{
    AsVector, Certificate, Error, Fit, IntoMatrix, Kernel, MatrixView, Regression, Report, Result,
};

/// The hyperparameters of kernel ridge regression on landmarks.
#[derive(Clone, Debug)]
#[doc(alias("Nystroem", "Falkon"))]
pub struct KernelRidge<K> {
    kernel: K,
    settings: Settings,
}

impl<K: Kernel + Clone> KernelRidge<K> {
    /// Regression with this kernel, which must be positive semi-definite.
    pub fn new(kernel: K) -> Self {
        Self { kernel, settings: Settings::default() }
    }

    setters!();

    fit_methods!(targets: f64 => Result<Fit<KernelRidgeModel<K>>>);

    /// Trains one model of several `targets`, each a list with a value for every row.
    pub fn fit_targets<'a>(
        &self,
        x: impl IntoMatrix<'a>,
        targets: &[impl AsRef<[f64]>],
        weights: &(impl AsVector<f64> + ?Sized),
    ) -> Result<Fit<KernelRidgeModel<K>>> {
        let weights = weights.as_vector();
        let lists = Vec::from_iter(targets.iter().map(|it| [it.as_ref(), &weights]));
        Ok(self.train_each(rows(x)?.view(), &lists, targets.len())?.remove(0))
    }

    /// Trains a model for each pair of targets and sample weights, such as a cross-validation's.
    /// They share their landmarks and every pass over the rows, so this is quicker than one by one.
    pub fn fit_each<'a>(
        &self,
        x: impl IntoMatrix<'a>,
        pairs: &[(impl AsRef<[f64]>, impl AsRef<[f64]>)],
    ) -> Result<Vec<Fit<KernelRidgeModel<K>>>> {
        let lists = Vec::from_iter(pairs.iter().map(|(y, weights)| [y.as_ref(), weights.as_ref()]));
        self.train_each(rows(x)?.view(), &lists, 1)
    }

    fn train(
        &self,
        x: MatrixView<'_>,
        y: &[f64],
        weights: &[f64],
    ) -> Result<Fit<KernelRidgeModel<K>>> {
        Ok(self.train_each(x, &[[y, weights]], 1)?.remove(0))
    }

    /// Each model has so many `outputs`, which take the `lists` of targets and weights in turn.
    fn train_each(
        &self,
        x: MatrixView<'_>,
        lists: &[[&[f64]; 2]],
        outputs: usize,
    ) -> Result<Vec<Fit<KernelRidgeModel<K>>>> {
        require(!lists.is_empty(), "the number of lists of targets", "at least 1", 0.0)?;
        let mut problems = Vec::new();
        for &[targets, weights] in lists {
            let kept = rows_with_targets(x, targets, weights)?;
            // Taken from one of the targets, so that a constant is its own mean exactly.
            let (first, total) = (targets[kept[0]], weights.iter().sum::<f64>());
            let terms = kept.iter().map(|&row| weights[row] / total * (targets[row] - first));
            let intercepts = vec![first + terms.sum::<f64>()];
            problems.push(Problem { weights, targets, intercepts });
        }
        let fits = self.settings.fit(&self.kernel, x, (Loss::Squared, &problems), outputs)?;
        let fit =
            |Fit { model: machine, report }| Fit { model: KernelRidgeModel { machine }, report };
        Ok(fits.into_iter().map(fit).collect())
    }
}

impl_estimator!([K: Kernel + Clone] KernelRidge<K>: Regression, f64 => KernelRidgeModel<K>, Report);

/// A trained kernel ridge regression: f(x) = Σⱼ αⱼK(x, zⱼ) + b.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct KernelRidgeModel<K> {
    machine: Machine<K>,
}

impl<K: Kernel> KernelRidgeModel<K> {
    /// f at each row. With several targets, each of them, one row after another.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>> {
        self.machine.scores(rows(x)?.view())
    }

    model_methods!();

    mercer_estimator::weighted_methods! {
        /// Recomputes the certificate from the model and its training data, in one pass in `f64`.
        certify,
        /// The same, for a model trained with sample weights.
        certify_weighted,
        certify_rows(targets: f64) -> Result<Certificate>
    }

    fn certify_rows(&self, x: MatrixView<'_>, y: &[f64], weights: &[f64]) -> Result<Certificate> {
        let count = self.intercepts().len();
        require(count == 1, "the number of targets to certify", "1", count as f64)?;
        rows_with_targets(x, y, weights)?;
        self.machine.certify(x, Loss::Squared, y, weights)
    }
}

impl_predictor!([K: Kernel] KernelRidgeModel<K> => f64, Error);
