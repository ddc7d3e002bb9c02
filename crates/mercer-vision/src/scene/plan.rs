//! Training, in two steps: all that can be wrong with the data comes to light in the first.

use std::collections::BTreeSet;

use mercer_data::Holdout;
use mercer_nn::{Init, Report, Tensor, Trainer, loss, par_map, try_par_map};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::label_map::LabelMap;
use super::labelling::VOID;
use super::settings::SIZES;
use super::stage::grid;
use super::view::{NORMALISATION, View, working_size};
use super::{Classes, Labeller, Labelling, Pair, Settings};
use crate::{Error, Filter, Fit, Oversight, Picture};

const LARGEST_DEFAULT_SIZE: usize = 256;
const DEFAULT_STEPS: usize = 3000;

/// The training images and their labels, in memory at the working size.
pub struct Plan {
    settings: Settings,
    classes: Classes,
    size: usize,
    scenes: Vec<(Picture, Labelling)>,
    held_out: Vec<usize>,
    /// The usual shape. Images of others are cropped or padded to it.
    window: [usize; 2],
    /// Each pixel's commonest class, in the images that are not held out.
    baseline: Labelling,
    oversight: Oversight,
}

impl Plan {
    /// Reads every pair, on the current rayon pool.
    pub fn new(settings: Settings, pairs: &[Pair]) -> Result<Self, Error> {
        settings.check()?;
        let largest = settings.size.unwrap_or(LARGEST_DEFAULT_SIZE);
        let read = |pair: &Pair| {
            let image = Picture::read(&pair.image)?;
            let map = LabelMap::read(&pair.labels, image.size())?;
            let (solid, size) = (map.solid_values(), image.size());
            let size =
                if size[0].max(size[1]) > largest { working_size(size, largest) } else { size };
            let map = LabelMap { pixels: map.pixels.resized(size), ..map };
            Ok::<_, Error>((image.resized(size, Filter::Bilinear), map, solid))
        };
        let all = try_par_map(pairs, read)?;

        let values = all.iter().flat_map(|(_, map, _)| map.values.clone()).collect();
        let solid: BTreeSet<_> = all.iter().flat_map(|(.., solid)| solid).collect();
        let classes = Classes::new(&values, solid.len(), &settings)?;
        let longer = all.iter().map(|(image, ..)| image.size()[0].max(image.size()[1]));
        let size = settings.size.unwrap_or_else(|| median(longer).max(*SIZES.start()));
        let scenes = par_map(all, |(image, map, _)| {
            let working = working_size(image.size(), size);
            let labels = map.translated(|value| classes.of(value)).resized(working);
            (image.resized(working, Filter::Bilinear), labels)
        });
        let holdout = Holdout { fraction: settings.validation, seed: settings.seed };
        let held_out = holdout.pick((0..pairs.len()).collect(), |_| 0);
        let oversight = Oversight::default();
        let window = [0, 1].map(|axis| median(scenes.iter().map(|(image, _)| image.size()[axis])));
        let training = (0..scenes.len()).filter(|row| held_out.binary_search(row).is_err());
        let training = training.map(|row| &scenes[row].1);
        let coarse = window.map(|side| side.min(LARGEST_DEFAULT_SIZE));
        let baseline = Labelling::commonest(training, coarse, classes.all().len());
        Ok(Self { settings, classes, size, scenes, held_out, window, baseline, oversight })
    }

    mercer_monitor::oversight_setters!(oversight);

    /// Those that the maps have.
    pub fn classes(&self) -> &Classes {
        &self.classes
    }

    /// The longer side that every image is resized to.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The places of the pairs that are held out.
    pub fn held_out(&self) -> &[usize] {
        &self.held_out
    }

    /// Trains a network, on the current rayon pool.
    pub fn fit(&self) -> Result<Fit<Labeller, Report>, Error> {
        let Settings { design, width, epochs, batch_size, rate, is_mirrored, seed, .. } =
            self.settings;
        let network = design.build(width, self.classes.all().len(), &mut Init::xavier(seed))?;
        let (window, baseline) = (self.window, self.baseline.clone());
        let steps = (self.scenes.len() - self.held_out.len()).div_ceil(batch_size);
        let epochs = epochs.unwrap_or(DEFAULT_STEPS.div_ceil(steps).max(10));
        let trainer = Trainer::adamw(rate, epochs, steps, 20)
            .batch_size(batch_size)
            .validation_rows(self.held_out.clone())
            .seed(seed)
            .oversight(self.oversight.clone());

        let prepare = |batch: &[usize], seed: Option<u64>| {
            let mut random = seed.map(Xoshiro256PlusPlus::seed_from_u64);
            let (mut images, mut views) = (Vec::new(), Vec::new());
            for (image, labels) in batch.iter().map(|&row| &self.scenes[row]) {
                let view = match &mut random {
                    Some(random) => View::random(image.size(), window, is_mirrored, random),
                    None => View::central(image.size(), window),
                };
                images.push(view.image(image, window)?);
                views.push((view, labels));
            }
            Ok::<_, Error>((NORMALISATION.tensor(&images)?, views))
        };
        let report =
            trainer.fit_prepared(&*network, self.scenes.len(), prepare, |(x, views), pass| {
                let outputs = network.scores(&x, pass)?;
                let truth =
                    views.iter().map(|(view, labels)| view.labels(labels, grid(&outputs[0])));
                mean_loss(&outputs, &truth.collect::<Vec<_>>())
            })?;

        let (size, classes, status) = (self.size, self.classes.clone(), report.status);
        let model = Labeller { design, width, size, classes, baseline, network, status };
        Ok(Fit { model, report })
    }
}

/// The cross-entropy of the cells that are not void, as a mean over all the network's outputs.
fn mean_loss(outputs: &[Tensor], truth: &[Labelling]) -> Result<Tensor, mercer_nn::Error> {
    let cells = truth.iter().flat_map(Labelling::classes);
    let counted = cells.clone().filter(|&&class| class != VOID).count().max(1);
    let weight = cells.clone().count() as f32 / (counted * outputs.len()) as f32;
    let target = |&class: &u8| if class == VOID { (0, 0.0) } else { (usize::from(class), weight) };
    let (classes, weights): (Vec<_>, Vec<_>) = cells.map(target).unzip();
    outputs.iter().try_fold(Tensor::scalar(0.0), |sum, scores| {
        Ok(sum.add(&loss::cross_entropy(scores, &classes, Some(&weights))?)?)
    })
}

fn median(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.get(values.len() / 2).copied().unwrap_or(0)
}
