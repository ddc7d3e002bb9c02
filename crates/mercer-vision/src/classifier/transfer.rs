//! Transfer learning with a frozen backbone (Donahue and others 2014; Razavian and others 2014): the
//! network extracts each image's features once, and an SVM learns the classes from them.

use std::time::Instant;

use mercer_data::{FeatureSummary, Scaling};
use mercer_svm::{Matrix, Report, StandardKernel, Svc};

use super::features::Features;
use super::{Classifier, Description, Examples};
use crate::{Error, Fit, Network, Oversight, Pretrained, Status};

/// The settings of an RBF SVM on a pretrained network's features.
#[derive(Clone, Debug)]
pub struct Transfer {
    /// The cost of a margin error.
    pub c: f64,
    /// Whether to calibrate probabilities, on folds that `seed` decides.
    pub probability: bool,
    /// See `probability`.
    pub seed: u64,
    /// Feature extraction may take nine tenths of a time limit. The SVM then learns from the images
    /// that it reached.
    pub oversight: Oversight,
}

impl Default for Transfer {
    fn default() -> Self {
        Self { c: 10.0, probability: false, seed: 0, oversight: Oversight::default() }
    }
}

impl Transfer {
    /// Learns from the examples that are not held out.
    pub fn fit(
        &self,
        pretrained: Pretrained,
        examples: &Examples,
    ) -> Result<Fit<Classifier, Report>, Error> {
        let features = Features::extract(&pretrained, examples, &self.oversight, 0.9)?;
        let (start, x) = (Instant::now(), directions(features.rows, &pretrained.network)?);
        let summary = FeatureSummary::of(x.view(), None);
        let variance = summary.total_variance(&summary.scaler(Scaling::None));
        let kernel = StandardKernel::Rbf { gamma: variance.max(1e-6).recip() };

        let svc = Svc::new(kernel).c(self.c).probability(self.probability).seed(self.seed);
        let svc = svc.any_class_count().oversight(features.rest.after(start.elapsed()));
        let mut fit = svc.fit(&x, &features.classes)?;
        fit.report.status = features.stop.into_iter().fold(fit.report.status, Status::worse);

        let Pretrained { architecture, preprocessing, network, .. } = pretrained;
        let (classes, status, svm) = (examples.names.clone(), fit.report.status, Some(fit.model));
        let network = network.with_classes(classes.names().len())?;
        let description = Description { architecture, preprocessing, classes, status, svm };
        let model = Classifier { description, network, svm_images: Some(features.count) };
        Ok(Fit { model, report: fit.report })
    }
}

/// Each image's features, scaled to length 1.
pub(super) fn directions(mut features: Vec<f32>, network: &Network) -> Result<Matrix, Error> {
    let width = network.feature_count();
    for row in features.chunks_mut(width) {
        let length = row.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        row.iter_mut().for_each(|x| *x /= length);
    }
    let rows = features.len() / width;
    Matrix::dense(features, rows, width).map_err(|error| Error::Data(error.to_string()))
}
