//! Training a whole network, from scratch or from pretrained weights.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use mercer_monitor::{Limits, Oversight, Progress, Status};
use mercer_nn::{Adam, Init, Layer, Report, Schedule, Tensor, Trainer, loss};

use super::augmentation::Views;
use super::{Augmentation, Classifier, Description, Examples, Fit};
use crate::{Architecture, Error, Network, Preprocessing, Pretrained};

const WEIGHT_DECAY: f64 = 0.05;

/// The settings of AdamW, whose rate rises for a tenth of the steps and then falls along a cosine.
/// What is left as `None` is chosen to suit the method and the pictures.
#[derive(Clone, Debug, Default)]
pub struct Training {
    /// Passes over the pictures.
    pub epochs: Option<usize>,
    /// The pictures in each step.
    pub batch_size: Option<usize>,
    /// The rate at its peak.
    pub rate: Option<f64>,
    /// How the pictures vary.
    pub augmentation: Augmentation,
    /// Decides the first weights, the batches, the views and dropout.
    pub seed: u64,
    /// Its limit on memory bounds the decoded pictures that are kept.
    pub oversight: Oversight,
}

/// So many epochs, or more if that is what it takes to reach so many steps.
struct Length {
    epochs: usize,
    steps: usize,
}

impl Length {
    fn epochs_of(&self, steps: usize) -> usize {
        self.epochs.max(self.steps.div_ceil(steps))
    }
}

struct Recipe {
    rate: f64,
    length: Length,
    /// Whether batch normalisation keeps the moments that it came with. Dropout is then off too.
    is_steady: bool,
}

const SCRATCH_SMALL: Recipe =
    Recipe { rate: 5e-3, length: Length { epochs: 10, steps: 200 }, is_steady: false };
const SCRATCH_FULL: Recipe = Recipe { rate: 3e-4, ..SCRATCH_SMALL };
const FINE_TUNING: Recipe =
    Recipe { rate: 1e-4, length: Length { epochs: 3, steps: 30 }, is_steady: true };
const PROBING: Length = Length { epochs: 5, steps: 200 };

impl Training {
    /// From random weights. With no `side`, an array's pictures keep their own, and files are
    /// resized to 32 pixels for a small architecture and to 224 for the others.
    pub fn from_scratch(
        &self,
        architecture: Architecture,
        side: Option<usize>,
        examples: &Examples,
    ) -> Result<Fit<Report>, Error> {
        examples.check_for_training()?;
        let start = Instant::now();
        let (usual_side, recipe) =
            if architecture.is_small() { (32, SCRATCH_SMALL) } else { (224, SCRATCH_FULL) };
        let (first, (least, most)) = (examples.pictures.held(0), architecture.sides().into_inner());
        let own_side =
            first.map(|picture| picture.size()[0].min(picture.size()[1]).clamp(least, most));
        let channels = first.map_or(3, |picture| picture.channels());
        let preprocessing = Preprocessing::plain(side.or(own_side).unwrap_or(usual_side), channels);
        let classes = examples.names.names().len();
        let network =
            architecture.build(preprocessing.input(), classes, &mut Init::he(self.seed))?;
        let network = network.with_classes(classes)?;
        let mut fit =
            self.since(start).fit(architecture, preprocessing, network, examples, &recipe)?;
        fit.report.elapsed = start.elapsed();
        Ok(fit)
    }

    /// From pretrained weights. A new classifier is first fitted to the features as they are, so that
    /// it does not pull them out of shape while it learns (Kumar and others 2022).
    pub fn fine_tune(
        &self,
        pretrained: Pretrained,
        examples: &Examples,
    ) -> Result<Fit<Report>, Error> {
        examples.check_for_training()?;
        let training = examples.for_training();
        let features = pretrained.embed(&training.pictures)?;
        let Pretrained { architecture, preprocessing, network, .. } = pretrained;
        let network = network.with_classes(examples.names.names().len())?;
        let start = Instant::now();
        let probe = self.probe(&network, &features, &training.classes)?;
        let mut rest = self.since(start);
        if probe.status == Status::Cancelled {
            rest.oversight.observer = Some(Arc::new(|_: &Progress| ControlFlow::Break(())));
        }
        let mut fit = rest.fit(architecture, preprocessing, network, examples, &FINE_TUNING)?;
        fit.report.elapsed = start.elapsed();
        Ok(fit)
    }

    /// With the time that is left.
    fn since(&self, start: Instant) -> Self {
        Self { oversight: self.oversight.after(start.elapsed()), ..*self }
    }

    /// A limit on iterations is not for this, but for the whole network.
    fn probe(&self, network: &Network, features: &[f32], classes: &[u32]) -> Result<Report, Error> {
        let (rows, classifier) = (classes.len(), &network.classifier);
        let x = Tensor::new(&[rows, network.feature_count()], features)?;
        // Adam moves each weight by about its rate, and so a score by that times ‖x‖₁.
        let norm = features.iter().map(|&x| f64::from(x.abs())).sum::<f64>() / rows as f64;
        let trainer =
            Trainer::new(Adam::default(), 0.3 / norm.max(1e-3)).annealed().seed(self.seed);
        let limits = Limits { iterations: None, ..self.oversight.limits };
        let trainer = trainer.oversight(self.oversight.clone()).limits(limits);
        let report = trainer.epochs(PROBING.epochs_of(rows.div_ceil(64))).fit(
            classifier,
            rows,
            |batch, pass| {
                let truth: Vec<_> = batch.iter().map(|&row| classes[row] as usize).collect();
                loss::cross_entropy(&classifier.forward(&x.select(0, batch)?, pass)?, &truth, None)
            },
        )?;
        Ok(report)
    }

    fn fit(
        &self,
        architecture: Architecture,
        preprocessing: Preprocessing,
        network: Network,
        examples: &Examples,
        recipe: &Recipe,
    ) -> Result<Fit<Report>, Error> {
        let Examples { pictures, names, classes, held_out } = examples;
        let batch_size = self.batch_size.unwrap_or(if preprocessing.side <= 64 { 64 } else { 16 });
        let steps = (classes.len() - held_out.len()).div_ceil(batch_size.max(1));
        let epochs = self.epochs.unwrap_or(recipe.length.epochs_of(steps));
        let warm_up = (steps.saturating_mul(epochs) / 10) as u64;
        let schedule = Schedule { warm_up, ..self.rate.unwrap_or(recipe.rate).into() };
        let trainer = Trainer::new(Adam::decoupled(WEIGHT_DECAY), schedule)
            .annealed()
            .epochs(epochs)
            .batch_size(batch_size)
            .validation_rows(held_out.clone())
            .seed(self.seed)
            .oversight(self.oversight.clone());

        let views =
            Views::new(pictures, preprocessing, self.augmentation, self.oversight.limits.memory);
        let prepare = |batch: &[usize], seed| {
            let truth: Vec<_> = batch.iter().map(|&number| classes[number] as usize).collect();
            Ok::<_, Error>((preprocessing.normalisation.tensor(&views.of(batch, seed)?)?, truth))
        };
        let report =
            trainer.fit_prepared(&network, classes.len(), prepare, |(x, truth), pass| {
                pass.is_training &= !recipe.is_steady;
                loss::cross_entropy(&network.forward(&x, pass)?, &truth, None)
            })?;
        let (classes, status) = (names.clone(), report.status);
        let description = Description { architecture, preprocessing, classes, status, svm: None };
        Ok(Fit { model: Classifier { description, network }, report })
    }
}
