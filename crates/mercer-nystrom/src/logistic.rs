//! Kernel logistic regression: one function for two classes, and softmax over one each for more.

use mercer_data::input::{check_class_count, check_count, kept_rows, require, rows};
use mercer_data::{Classes, Weighting, most_probable};
use mercer_estimator::{fit_methods, impl_estimator, impl_predictor};

use crate::loss::Loss;
use crate::machine::{Machine, model_methods};
use crate::settings::{Settings, setters};
use crate::solver::Problem;
use crate::{
    AsVector, Certificate, Classification, Error, Fit, IntoMatrix, Kernel, MatrixView, Report,
    Result,
};

/// The hyperparameters of kernel logistic regression on landmarks, with labels of type `L`.
#[derive(Clone, Debug)]
pub struct KernelLogistic<K, L> {
    kernel: K,
    weighting: Weighting<L>,
    allows_any_class_count: bool,
    settings: Settings,
}

impl<K: Kernel + Clone, L: PartialOrd + Clone> KernelLogistic<K, L> {
    /// Classification with this kernel, which must be positive semi-definite.
    pub fn new(kernel: K) -> Self {
        let (weighting, settings) = Default::default();
        Self { kernel, weighting, allows_any_class_count: false, settings }
    }

    setters!();

    mercer_estimator::class_weight_setters!();

    /// Accepts more classes than half the rows, which is otherwise taken for a mistaken regression.
    pub fn any_class_count(mut self) -> Self {
        self.allows_any_class_count = true;
        self
    }

    fit_methods!(labels: L => Result<Fit<KernelLogisticModel<K, L>>>);

    /// Trains a model for each list of sample `weights`, such as the folds of a cross-validation.
    /// They share their classes, their landmarks and every pass over the rows, so this is quicker
    /// than one by one.
    pub fn fit_each<'a>(
        &self,
        x: impl IntoMatrix<'a>,
        labels: &(impl AsVector<L> + ?Sized),
        weights: &[impl AsRef<[f64]>],
    ) -> Result<Vec<Fit<KernelLogisticModel<K, L>>>> {
        let weights: Vec<&[f64]> = weights.iter().map(AsRef::as_ref).collect();
        self.train_each(rows(x)?.view(), &labels.as_vector(), &weights)
    }

    fn train(
        &self,
        x: MatrixView<'_>,
        labels: &[L],
        weights: &[f64],
    ) -> Result<Fit<KernelLogisticModel<K, L>>> {
        Ok(self.train_each(x, labels, &[weights])?.remove(0))
    }

    fn train_each(
        &self,
        x: MatrixView<'_>,
        labels: &[L],
        weights: &[&[f64]],
    ) -> Result<Vec<Fit<KernelLogisticModel<K, L>>>> {
        require(!weights.is_empty(), "the number of lists of weights", "at least 1", 0.0)?;
        check_count(x, "labels", labels.len())?;
        weights.iter().try_for_each(|weights| kept_rows(x, weights).map(drop))?;
        let kept =
            Vec::from_iter((0..x.rows()).filter(|&row| weights.iter().any(|it| it[row] > 0.0)));
        let classes = Classes::to_learn(kept.iter().map(|&row| (row, &labels[row])))?;
        let count = classes.labels().len();
        if !self.allows_any_class_count {
            check_class_count(count, kept.len())?;
        }
        let numbers =
            Vec::from_iter(labels.iter().map(|label| classes.index_of(label).unwrap_or(0)));
        let loss = loss_for(count);
        let outputs = || count - loss.outputs()..count;
        let targets = one_hot(&numbers, count);

        let (mut weighted, mut class_weights) = (Vec::new(), Vec::new());
        for weights in weights {
            let factors = self.weighting.of(&classes, labels, &totals(&numbers, weights, count))?;
            weighted.push(Vec::from_iter(
                weights.iter().zip(&numbers).map(|(w, &class)| w * factors[class]),
            ));
            class_weights.push(factors);
        }
        let problem = |weights| {
            let logs = Vec::from_iter(totals(&numbers, weights, count).into_iter().map(f64::ln));
            let intercepts = outputs().map(|class| logs[class] - logs[0]).collect();
            Problem { weights, targets: &targets, intercepts }
        };
        let problems: Vec<_> = weighted.iter().map(Vec::as_slice).map(problem).collect();
        let fits = self.settings.fit(&self.kernel, x, (loss, &problems), 1)?;
        let fit = |(Fit { model: machine, report }, class_weights)| Fit {
            model: KernelLogisticModel { classes: classes.clone(), class_weights, machine },
            report,
        };
        Ok(fits.into_iter().zip(class_weights).map(fit).collect())
    }
}

fn loss_for(classes: usize) -> Loss {
    if classes == 2 { Loss::Logistic } else { Loss::Softmax(classes) }
}

/// The loss's targets, one row after another. Of two classes, only the later has one.
fn one_hot(numbers: &[usize], classes: usize) -> Vec<f64> {
    let outputs = classes - loss_for(classes).outputs()..classes;
    numbers.iter().flat_map(|&own| outputs.clone().map(move |it| f64::from(it == own))).collect()
}

/// The weight of each class. One that a fold lacks counts as half of the lightest row.
fn totals(numbers: &[usize], weights: &[f64], classes: usize) -> Vec<f64> {
    let mut totals = vec![0.0; classes];
    numbers.iter().zip(weights).for_each(|(&class, weight)| totals[class] += weight);
    let lightest = weights.iter().copied().filter(|&it| it > 0.0).fold(f64::INFINITY, f64::min);
    totals.into_iter().map(|total: f64| total.max(0.5 * lightest)).collect()
}

impl_estimator!(
    [K: Kernel + Clone, L: PartialOrd + Clone] KernelLogistic<K, L>: Classification, L => KernelLogisticModel<K, L>, Report
);

mercer_data::checked_serde! {
    /// A trained kernel logistic regression.
    #[derive(Clone, Debug)]
    pub struct KernelLogisticModel<K, L> {
        classes: Classes<L>,
        class_weights: Vec<f64>,
        machine: Machine<K>,
    }
}

impl<K, L> KernelLogisticModel<K, L> {
    fn is_consistent(&self) -> bool {
        let count = self.classes().len();
        count >= 2
            && self.class_weights.len() == count
            && self.machine.intercepts.len() == loss_for(count).outputs()
    }

    /// The labels, sorted.
    pub fn classes(&self) -> &[L] {
        self.classes.labels()
    }
}

impl<K: Kernel, L: PartialOrd + Clone> KernelLogisticModel<K, L> {
    /// Each class's logit, one row after another. Two classes share one: the later's log-odds.
    #[doc(alias = "decision_function")]
    pub fn scores<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>> {
        self.machine.scores(rows(x)?.view())
    }

    /// The probability of each class, one row after another.
    #[doc(alias = "predict_proba")]
    pub fn probabilities<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>> {
        let (mut scores, count) = (self.scores(x)?, self.classes().len());
        if count == 2 {
            scores = scores.into_iter().flat_map(|score| [0.0, score]).collect();
        }
        scores.chunks_mut(count).for_each(|scores| Loss::Softmax(count).to_means(scores));
        Ok(scores)
    }

    /// The most probable class of each row, and the earliest of those that tie.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<L>> {
        let class = |row: &[f64]| self.classes()[most_probable(row, |_| 1.0)].clone();
        Ok(self.probabilities(x)?.chunks(self.classes().len()).map(class).collect())
    }

    model_methods!();

    mercer_estimator::weighted_methods! {
        /// Recomputes the certificate from the model and its training data, in one pass in `f64`.
        certify,
        /// The same, for a model trained with sample weights.
        certify_weighted,
        certify_rows(labels: L) -> Result<Certificate>
    }

    fn certify_rows(
        &self,
        x: MatrixView<'_>,
        labels: &[L],
        weights: &[f64],
    ) -> Result<Certificate> {
        check_count(x, "labels", labels.len())?;
        let (mut numbers, mut weighted) = (vec![0; x.rows()], vec![0.0; x.rows()]);
        for row in kept_rows(x, weights)? {
            numbers[row] = self.classes.index_of(&labels[row]).ok_or(Error::OtherData)?;
            weighted[row] = weights[row] * self.class_weights[numbers[row]];
        }
        let count = self.classes().len();
        self.machine.certify(x, loss_for(count), &one_hot(&numbers, count), &weighted)
    }
}

impl_predictor!([K: Kernel, L: PartialOrd + Clone] KernelLogisticModel<K, L> => L, Error);
