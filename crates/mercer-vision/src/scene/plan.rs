//! Training, in two steps: all that can be wrong with the data comes to light in the first.

use std::collections::BTreeSet;

use mercer_data::Holdout;
use mercer_monitor::Oversight;
use mercer_nn::{Adam, Fit, Init, Schedule, Tensor, Trainer, loss};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::label_map::LabelMap;
use super::labelling::VOID;
use super::settings::SIZES;
use super::stage::grid;
use super::view::{NORMALISATION, View, working_size};
use super::{Classes, Labeller, Labelling, Pair, Settings};
use crate::{Error, Filter, Picture};

const LARGEST_DEFAULT_SIZE: usize = 256;
const DEFAULT_STEPS: usize = 3000;

/// The training pictures and their labels, in memory at the working size.
pub struct Plan {
    settings: Settings,
    classes: Classes,
    size: usize,
    scenes: Vec<(Picture, Labelling)>,
    held_out: Vec<usize>,
    /// The usual shape. Pictures of others are cropped or padded to it.
    window: [usize; 2],
    /// Each pixel's commonest class, in the pictures that are not held out.
    commonest: Labelling,
    oversight: Oversight,
}

impl Plan {
    /// Reads every pair, on the current rayon pool.
    pub fn new(settings: Settings, pairs: &[Pair]) -> Result<Self, Error> {
        settings.check()?;
        let largest = settings.size.unwrap_or(LARGEST_DEFAULT_SIZE);
        let read = |pair: &Pair| {
            let picture = Picture::read(&pair.picture)?;
            let map = LabelMap::read(&pair.labels, picture.size())?;
            let (solid, size) = (map.solid_marks(), picture.size());
            let size =
                if size[0].max(size[1]) > largest { working_size(size, largest) } else { size };
            Ok((
                picture.resized(size, Filter::Bilinear),
                LabelMap { pixels: map.pixels.resized(size), ..map },
                solid,
            ))
        };
        let all: Vec<_> = pairs.par_iter().map(read).collect::<Result<_, Error>>()?;

        let marks = all.iter().flat_map(|(_, map, _)| map.marks.clone()).collect();
        let solid: BTreeSet<_> = all.iter().flat_map(|(.., solid)| solid).collect();
        let classes = Classes::new(&marks, solid.len(), &settings)?;
        let longer = all.iter().map(|(picture, ..)| picture.size()[0].max(picture.size()[1]));
        let size = settings.size.unwrap_or_else(|| median(longer).max(*SIZES.start()));
        let scenes = all.into_par_iter().map(|(picture, map, _)| {
            let working = working_size(picture.size(), size);
            (
                picture.resized(working, Filter::Bilinear),
                map.translated(|mark| classes.of(mark)).resized(working),
            )
        });
        let holdout = Holdout { fraction: settings.validation, seed: settings.seed };
        let held_out = holdout.pick((0..pairs.len()).collect(), |_| 0);
        let (scenes, oversight): (Vec<_>, _) = (scenes.collect(), Oversight::default());
        let window =
            [0, 1].map(|axis| median(scenes.iter().map(|(picture, _)| picture.size()[axis])));
        let training = (0..scenes.len()).filter(|row| held_out.binary_search(row).is_err());
        let commonest = Labelling::commonest(
            training.map(|row| &scenes[row].1),
            window.map(|side| side.min(LARGEST_DEFAULT_SIZE)),
            classes.all().len(),
        );
        Ok(Self { settings, classes, size, scenes, held_out, window, commonest, oversight })
    }

    mercer_monitor::oversight_setters!(oversight);

    /// Those that the maps have.
    pub fn classes(&self) -> &Classes {
        &self.classes
    }

    /// The longer side that every picture is resized to.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The places of the pairs that are held out.
    pub fn held_out(&self) -> &[usize] {
        &self.held_out
    }

    /// Trains a network, on the current rayon pool.
    pub fn fit(&self) -> Result<Fit<Labeller>, Error> {
        let Settings { design, width, epochs, batch_size, rate, is_mirrored, seed, .. } =
            self.settings;
        let network = design.build(width, self.classes.all().len(), &mut Init::xavier(seed))?;
        let (window, commonest) = (self.window, self.commonest.clone());
        let steps = (self.scenes.len() - self.held_out.len()).div_ceil(batch_size);
        let epochs = epochs.unwrap_or(DEFAULT_STEPS.div_ceil(steps).max(10));
        let schedule =
            Schedule { warm_up: steps.saturating_mul(epochs) as u64 / 20, ..rate.into() };
        let trainer = Trainer::new(Adam::decoupled(0.05), schedule)
            .annealed()
            .epochs(epochs)
            .batch_size(batch_size)
            .validation_rows(self.held_out.clone())
            .seed(seed)
            .oversight(self.oversight.clone());

        let prepare = |batch: &[usize], seed: Option<u64>| {
            let mut random = seed.map(Xoshiro256PlusPlus::seed_from_u64);
            let (mut pictures, mut views) = (Vec::new(), Vec::new());
            for (picture, labels) in batch.iter().map(|&row| &self.scenes[row]) {
                let view = match &mut random {
                    Some(random) => View::random(picture.size(), window, is_mirrored, random),
                    None => View::central(picture.size(), window),
                };
                pictures.push(view.picture(picture, window)?);
                views.push((view, labels));
            }
            Ok::<_, Error>((NORMALISATION.tensor(&pictures)?, views))
        };
        let report =
            trainer.fit_prepared(&*network, self.scenes.len(), prepare, |(x, views), pass| {
                let drafts = network.scores(&x, pass)?;
                let truth =
                    views.iter().map(|(view, labels)| view.labels(labels, grid(&drafts[0])));
                mean_loss(&drafts, &truth.collect::<Vec<_>>())
            })?;

        let (size, classes, status) = (self.size, self.classes.clone(), report.status);
        let model = Labeller { design, width, size, classes, commonest, network, status };
        Ok(Fit { model, report })
    }
}

/// The cross-entropy of the cells that are not void, as a mean over all the network's drafts.
fn mean_loss(drafts: &[Tensor], truth: &[Labelling]) -> Result<Tensor, mercer_nn::Error> {
    let cells = truth.iter().flat_map(Labelling::classes);
    let counted = cells.clone().filter(|&&class| class != VOID).count().max(1);
    let weight = cells.clone().count() as f32 / (counted * drafts.len()) as f32;
    let (classes, weights): (Vec<_>, Vec<_>) = cells
        .map(|&class| if class == VOID { (0, 0.0) } else { (usize::from(class), weight) })
        .unzip();
    drafts.iter().try_fold(Tensor::scalar(0.0), |sum, scores| {
        Ok(sum.add(&loss::cross_entropy(scores, &classes, Some(&weights))?)?)
    })
}

fn median(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.get(values.len() / 2).copied().unwrap_or(0)
}
