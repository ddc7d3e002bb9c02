//! Transfer with frozen features (Donahue and others 2014; Razavian and others 2014): the network
//! describes each picture once, and an SVM learns the classes from those descriptions.

use std::time::Instant;

use mercer_data::{FeatureSummary, Scaling};
use mercer_monitor::Oversight;
use mercer_svm::{Matrix, Report, StandardKernel, Svc};

use super::{Classifier, Description, Examples, Fit};
use crate::{Error, Network, Pretrained};

/// The settings of an RBF SVM on a pretrained network's features.
#[derive(Clone, Debug)]
pub struct Transfer {
    /// The cost of a margin error.
    pub c: f64,
    /// Whether to calibrate probabilities, on folds that `seed` decides.
    pub probability: bool,
    /// See `probability`.
    pub seed: u64,
    /// For the solver. The pictures have an observer of their own.
    pub oversight: Oversight,
}

impl Default for Transfer {
    fn default() -> Self {
        Self { c: 10.0, probability: false, seed: 0, oversight: Oversight::default() }
    }
}

impl Transfer {
    /// Learns from the examples that are not held out.
    pub fn fit(&self, pretrained: Pretrained, examples: &Examples) -> Result<Fit<Report>, Error> {
        examples.check_for_training()?;
        let Examples { pictures, names, classes, .. } = examples.for_training();
        let x = directions(pretrained.embed(&pictures)?, &pretrained.network)?;
        let start = Instant::now();
        let summary = FeatureSummary::of(x.view(), None).map_err(mercer_svm::Error::from)?;
        let variance = summary.total_variance(&summary.scaler(Scaling::None));
        let kernel = StandardKernel::Rbf { gamma: variance.max(1e-6).recip() };

        let svc = Svc::new(kernel).c(self.c).probability(self.probability).seed(self.seed);
        let fit = svc
            .any_class_count()
            .oversight(self.oversight.after(start.elapsed()))
            .fit(&x, &classes)?;

        let Pretrained { architecture, preprocessing, network, .. } = pretrained;
        let network = network.with_classes(names.names().len())?;
        let (status, svm) = (fit.report.status, Some(fit.model));
        let description = Description { architecture, preprocessing, classes: names, status, svm };
        Ok(Fit { model: Classifier { description, network }, report: fit.report })
    }
}

/// Each picture's features, scaled to length 1.
pub(super) fn directions(mut features: Vec<f32>, network: &Network) -> Result<Matrix, Error> {
    let width = network.feature_count();
    for row in features.chunks_mut(width) {
        let length = row.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        row.iter_mut().for_each(|x| *x /= length);
    }
    let rows = features.len() / width;
    Matrix::dense(features, rows, width).map_err(|error| Error::Data(error.to_string()))
}
