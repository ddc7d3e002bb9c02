//! A trained model.

use std::path::Path;

use mercer_nn::{Pass, Status, require_within};
use mercer_store::Section;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::design::Network;
use super::label_map::LabelMap;
use super::settings::SIZES;
use super::view::{NORMALISATION, working_size};
use super::{Classes, Design, Labelling, Pair, Tally, labelling};
use crate::weights::Weights;
use crate::{Error, Filter, Picture};

const SECTION: Section = Section::required("scene", 1);

/// Gives each pixel of a picture a class.
pub struct Labeller {
    pub(super) design: Design,
    pub(super) width: usize,
    pub(super) size: usize,
    pub(super) classes: Classes,
    pub(super) commonest: Labelling,
    pub(super) network: Box<dyn Network>,
    pub(super) status: Status,
}

/// Version 1 of the model file's section.
#[derive(Serialize, Deserialize)]
struct Saved {
    design: Design,
    width: usize,
    size: usize,
    classes: Classes,
    commonest: labelling::Saved,
    weights: Weights,
    status: Status,
}

/// How a model did on labelled pictures, at the size of their label maps.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Evaluation {
    /// The model's own counts.
    pub tally: Tally,
    /// Those of a rule that never looks: the class that each place had most often in training.
    pub baseline: Tally,
}

impl Labeller {
    /// Its network's design.
    pub fn design(&self) -> Design {
        self.design
    }

    /// The longer side that it resizes a picture to.
    pub fn size(&self) -> usize {
        self.size
    }

    /// What it tells apart.
    pub fn classes(&self) -> &Classes {
        &self.classes
    }

    /// Why its training stopped.
    pub fn status(&self) -> Status {
        self.status
    }

    /// How many numbers it has learned.
    pub fn weight_count(&self) -> usize {
        self.network.weight_count()
    }

    /// The classes of a picture, at its own size.
    pub fn predict(&self, picture: &Picture) -> Result<Labelling, Error> {
        self.predict_at(picture, picture.size())
    }

    fn predict_at(&self, picture: &Picture, size: [usize; 2]) -> Result<Labelling, Error> {
        let x = NORMALISATION.tensor(&[
            picture.resized(working_size(picture.size(), self.size), Filter::Bilinear)
        ])?;
        let drafts = self.network.scores(&x, &mut Pass::inference())?;
        Ok(Labelling::of_scores(&drafts[drafts.len() - 1], size)?)
    }

    /// Scores it, with one picture in memory for each thread of the current rayon pool.
    pub fn evaluate(&self, pairs: &[Pair]) -> Result<Evaluation, Error> {
        let one = |pair: &Pair| {
            let (picture, mut found) = (Picture::read(&pair.picture)?, Evaluation::default());
            let truth = LabelMap::read(&pair.labels, picture.size())?
                .translated(|mark| self.classes.of(mark));
            found.tally.add(truth.classes(), self.predict_at(&picture, truth.size())?.classes());
            found.baseline.add(truth.classes(), self.commonest.resized(truth.size()).classes());
            Ok::<_, Error>(found)
        };
        let found =
            pairs.par_iter().map(one).try_reduce(Evaluation::default, |mut sum, more| {
                sum.tally.merge(&more.tally);
                sum.baseline.merge(&more.baseline);
                Ok(sum)
            })?;
        if found.tally.pixels() == found.tally.unknown_pixels() {
            return Err(Error::Data(
                "no pixel of these label maps has one of the model's classes".into(),
            ));
        }
        Ok(found)
    }

    /// Writes a model file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), mercer_store::Error> {
        let Self { design, width, size, status, .. } = *self;
        let (classes, commonest) = (self.classes.clone(), self.commonest.saved());
        let weights = Weights::of(&*self.network);
        SECTION.save(path, &Saved { design, width, size, classes, commonest, weights, status })
    }

    /// Reads one.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, mercer_store::Error> {
        SECTION.load(path, Self::restored)
    }

    fn restored(saved: Saved) -> Result<Self, Error> {
        let Saved { design, width, size, classes, commonest, weights, status } = saved;
        require_within("the size", size, SIZES)?;
        let commonest =
            Labelling::restored(commonest).ok_or(Error::Data("the baseline is empty".into()))?;
        let network = weights.rebuild(|init| design.build(width, classes.all().len(), init))?;
        Ok(Self { design, width, size, classes, commonest, network, status })
    }
}
