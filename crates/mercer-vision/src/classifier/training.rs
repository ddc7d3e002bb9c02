//! Training a whole network, from scratch or from pretrained weights.
use mercer_nn::{Adam, Init, Layer, Report, Tensor, Trainer, loss};
use std::time::Instant;

use super::augmentation::Views;
use super::features::{Features, after_stage};
use super::{Augmentation, Classifier, Description, Examples};
use crate::{Architecture, Error, Fit, Network, Oversight, Preprocessing, Pretrained};

/// The settings of AdamW, whose rate rises for a tenth of the steps and then falls along a cosine.
/// What is left as `None` is chosen to suit the method and the images.
#[derive(Clone, Debug, Default)]
pub struct Training {
    /// Passes over the images.
    pub epochs: Option<usize>,
    /// The images in each step.
    pub batch_size: Option<usize>,
    /// The rate at its peak.
    pub rate: Option<f64>,
    /// How the images vary.
    pub augmentation: Augmentation,
    /// Decides the first weights, the batches, the views and dropout.
    pub seed: u64,
    /// Its limit on memory bounds the decoded images that are kept. In fine-tuning, feature
    /// extraction may take half of a time limit.
    pub oversight: Oversight,
}

struct Recipe {
    rate: f64,
    /// So many epochs, or more if that is what it takes to reach so many steps.
    epochs: usize,
    steps: usize,
    /// Whether batch normalisation keeps the statistics that it came with. Dropout is then off too.
    freezes_batch_norm: bool,
}

const SCRATCH_SMALL: Recipe =
    Recipe { rate: 5e-3, epochs: 10, steps: 200, freezes_batch_norm: false };
const SCRATCH_FULL: Recipe = Recipe { rate: 3e-4, ..SCRATCH_SMALL };
const FINE_TUNING: Recipe = Recipe { rate: 1e-4, epochs: 3, steps: 30, freezes_batch_norm: true };
const PROBING_EPOCHS: usize = 5;
const PROBING_STEPS: usize = 200;

impl Training {
    /// From random weights. With no `side`, an array's images keep their own, and files are
    /// resized to 32 pixels for a small architecture and to 224 for the others.
    pub fn from_scratch(
        &self,
        architecture: Architecture,
        side: Option<usize>,
        examples: &Examples,
    ) -> Result<Fit<Classifier, Report>, Error> {
        examples.check_for_training()?;
        let start = Instant::now();
        let (usual_side, recipe) =
            if architecture.is_small() { (32, SCRATCH_SMALL) } else { (224, SCRATCH_FULL) };
        let (first, (least, most)) = (examples.images.held(0), architecture.sides().into_inner());
        let own_side = first.map(|image| image.size()[0].min(image.size()[1]).clamp(least, most));
        let channels = first.map_or(3, |image| image.channels());
        let preprocessing = Preprocessing::plain(side.or(own_side).unwrap_or(usual_side), channels);
        let classes = examples.names.names().len();
        let network =
            architecture.build(preprocessing.input(), classes, &mut Init::he(self.seed))?;
        let network = network.with_classes(classes)?;
        self.fit(architecture, preprocessing, network, examples, &recipe, start)
    }

    /// Fine-tunes pretrained weights. A new classifier is first fitted to the frozen features (linear
    /// probing), so that it does not distort them while it learns (Kumar and others 2022).
    pub fn fine_tune(
        &self,
        pretrained: Pretrained,
        examples: &Examples,
    ) -> Result<Fit<Classifier, Report>, Error> {
        let features = Features::extract(&pretrained, examples, &self.oversight, 0.5)?;
        let Pretrained { architecture, preprocessing, network, .. } = pretrained;
        let (start, network) =
            (Instant::now(), network.with_classes(examples.names.names().len())?);
        let status = self.probe(&network, &features)?.status;
        let rest = Self { oversight: after_stage(features.rest, Some(status)), ..*self };
        rest.fit(architecture, preprocessing, network, examples, &FINE_TUNING, start)
    }

    fn probe(&self, network: &Network, features: &Features) -> Result<Report, Error> {
        let (count, classifier) = (features.classes.len(), &network.classifier);
        let x = Tensor::new(&[count, network.feature_count()], &features.rows)?;
        let epochs = PROBING_EPOCHS.max(PROBING_STEPS.div_ceil(count.div_ceil(64)));
        // Adam moves each weight by about its rate, and so a score by that times ‖x‖₁.
        let norm = x.values().iter().map(|&x| f64::from(x.abs())).sum::<f64>() / count as f64;
        let trainer = Trainer::new(Adam::default(), 0.3 / norm.max(1e-3)).annealed();
        let trainer = trainer.epochs(epochs).seed(self.seed);
        // A limit on iterations is for the whole network.
        let mut oversight = features.rest.clone();
        oversight.limits.iterations = None;
        Ok(trainer.oversight(oversight).fit(classifier, count, |batch, pass| {
            let targets: Vec<_> = batch.iter().map(|&row| features.classes[row] as usize).collect();
            loss::cross_entropy(&classifier.forward(&x.select(0, batch)?, pass)?, &targets, None)
        })?)
    }

    fn fit(
        &self,
        architecture: Architecture,
        preprocessing: Preprocessing,
        network: Network,
        examples: &Examples,
        recipe: &Recipe,
        start: Instant,
    ) -> Result<Fit<Classifier, Report>, Error> {
        let Examples { images, names, classes, held_out } = examples;
        let batch_size = self.batch_size.unwrap_or(if preprocessing.side <= 64 { 64 } else { 16 });
        let steps = (classes.len() - held_out.len()).div_ceil(batch_size.max(1));
        let epochs = self.epochs.unwrap_or(recipe.epochs.max(recipe.steps.div_ceil(steps)));
        let trainer = Trainer::adamw(self.rate.unwrap_or(recipe.rate), epochs, steps, 10)
            .batch_size(batch_size)
            .validation_rows(held_out.clone())
            .seed(self.seed)
            .oversight(self.oversight.after(start.elapsed()));

        let views =
            Views::new(images, preprocessing, self.augmentation, self.oversight.limits.memory);
        let prepare = |batch: &[usize], seed| {
            let targets: Vec<_> = batch.iter().map(|&number| classes[number] as usize).collect();
            Ok::<_, Error>((preprocessing.normalisation.tensor(&views.of(batch, seed)?)?, targets))
        };
        let mut report =
            trainer.fit_prepared(&network, classes.len(), prepare, |(x, targets), pass| {
                pass.is_training &= !recipe.freezes_batch_norm;
                loss::cross_entropy(&network.forward(&x, pass)?, &targets, None)
            })?;
        report.elapsed = start.elapsed();
        let (classes, status) = (names.clone(), report.status);
        let description = Description { architecture, preprocessing, classes, status, svm: None };
        Ok(Fit { model: Classifier { description, network, svm_images: None }, report })
    }
}
