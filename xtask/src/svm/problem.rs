//! One statement of an SVM problem, for Mercer and its peers alike, and Mercer's fit to it.

use anyhow::Result;
use mercer_svm::{
    Limits, OneClass, OneClassModel, Report, StandardKernel, Svc, SvcModel, Svr, SvrModel,
};

use crate::rows::Rows;

#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) kernel: StandardKernel,
    pub(crate) c: f64,
    /// None for classification.
    pub(crate) epsilon: Option<f64>,
    /// In place of C for classes, and of ε for regression.
    pub(crate) nu: Option<f64>,
    pub(crate) is_one_class: bool,
    pub(crate) has_probabilities: bool,
    /// (label, weight).
    pub(crate) class_weights: Vec<(f64, f64)>,
    pub(crate) row_weights: Option<Vec<f64>>,
    pub(crate) tolerance: f64,
    pub(crate) limits: Limits,
}

pub(crate) enum Model {
    Classifier(SvcModel<StandardKernel, f64>),
    Regressor(SvrModel<StandardKernel>),
    OneClass(OneClassModel<StandardKernel>),
}

impl Settings {
    /// Classification at LIBSVM's default tolerance, with a 4 GiB cache.
    pub(crate) fn new(kernel: StandardKernel, c: f64) -> Self {
        Self {
            kernel,
            c,
            epsilon: None,
            nu: None,
            is_one_class: false,
            has_probabilities: false,
            class_weights: Vec::new(),
            row_weights: None,
            tolerance: 1e-3,
            limits: Limits { memory: 4 << 30, ..Limits::default() },
        }
    }

    pub(crate) fn rbf(c: f64, gamma: f64) -> Self {
        Self::new(StandardKernel::Rbf { gamma }, c)
    }

    pub(crate) fn regression(self, epsilon: f64) -> Self {
        Self { epsilon: Some(epsilon), ..self }
    }

    pub(crate) fn nu(self, nu: f64) -> Self {
        Self { nu: Some(nu), ..self }
    }

    pub(crate) fn one_class(self, nu: f64) -> Self {
        Self { is_one_class: true, ..self.nu(nu) }
    }

    pub(crate) fn probability(self) -> Self {
        Self { has_probabilities: true, ..self }
    }

    pub(crate) fn fit(&self, Rows { x, y }: &Rows) -> Result<(Model, Report)> {
        let &Self { kernel, c, tolerance, limits, .. } = self;
        let (nu, weights) =
            (self.nu.into_iter(), self.row_weights.clone().unwrap_or_else(|| vec![1.0; y.len()]));
        if self.is_one_class {
            let settings = OneClass::new(kernel).tolerance(tolerance).limits(limits);
            let fit = nu.fold(settings, OneClass::nu).fit_weighted(x, &weights)?;
            Ok((Model::OneClass(fit.model), fit.report))
        } else if let Some(epsilon) = self.epsilon {
            let svr = Svr::new(kernel).c(c).epsilon(epsilon).tolerance(tolerance).limits(limits);
            let fit = nu.fold(svr, Svr::nu).fit_weighted(x, y, &weights)?;
            Ok((Model::Regressor(fit.model), fit.report))
        } else {
            let mut svc = Svc::new(kernel).c(c).tolerance(tolerance).limits(limits);
            for &(label, weight) in &self.class_weights {
                svc = svc.class_weight(label, weight);
            }
            let svc = nu.fold(svc, Svc::nu).probability(self.has_probabilities);
            let fit = svc.fit_weighted(x, y, &weights)?;
            Ok((Model::Classifier(fit.model), fit.report))
        }
    }

    /// Accuracy, or R² for regression.
    pub(crate) fn score(&self, predictions: &[f64], truth: &[f64]) -> f64 {
        let (pairs, count) = (predictions.iter().zip(truth), truth.len() as f64);
        if self.epsilon.is_none() {
            return pairs.filter(|(predicted, label)| predicted == label).count() as f64 / count;
        }
        let mean = truth.iter().sum::<f64>() / count;
        let residual: f64 = pairs.map(|(predicted, target)| (predicted - target).powi(2)).sum();
        1.0 - residual / truth.iter().map(|target| (target - mean).powi(2)).sum::<f64>()
    }
}

impl Model {
    pub(crate) fn predict(&self, rows: &Rows) -> Result<Vec<f64>> {
        Ok(match self {
            Self::Classifier(model) => model.predict(&rows.x)?,
            Self::Regressor(model) => model.predict(&rows.x)?,
            Self::OneClass(model) => model.predict(&rows.x)?.into_iter().map(f64::from).collect(),
        })
    }

    pub(crate) fn support_vectors(&self) -> usize {
        match self {
            Self::Classifier(model) => model.support().len(),
            Self::Regressor(model) => model.support().len(),
            Self::OneClass(model) => model.support().len(),
        }
    }
}
