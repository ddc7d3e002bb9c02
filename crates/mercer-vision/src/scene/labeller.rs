//! A trained model.

use mercer_nn::{Pass, Status, require_within, try_par_map};
use mercer_store::Section;

use super::label_map::LabelMap;
use super::settings::SIZES;
use super::stage::Network;
use super::view::{NORMALISATION, working_size};
use super::{Classes, Design, Labelling, Pair, PixelCounts};
use crate::weights::Weights;
use crate::{Error, Filter, Picture};

const SECTION: Section = Section::required("scene", 1);

/// Gives each pixel of an image a class.
#[doc(alias = "segmentation")]
pub struct Labeller {
    pub(super) design: Design,
    pub(super) width: usize,
    pub(super) size: usize,
    pub(super) classes: Classes,
    pub(super) baseline: Labelling,
    pub(super) network: Box<dyn Network>,
    pub(super) status: Status,
}

/// Version 1 of the model file's section: the fields above, with the baseline as its columns and
/// its classes, and the weights for the network.
type Saved = (Design, usize, usize, Classes, (usize, Vec<u8>), Weights, Status);

/// How a model did on labelled images, at the size of their label maps.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Evaluation {
    /// The model's own counts.
    pub counts: PixelCounts,
    /// Those of a rule that never looks: the class that each place had most often in training.
    pub baseline: PixelCounts,
}

impl Labeller {
    /// Its network's design.
    pub fn design(&self) -> Design {
        self.design
    }

    /// The longer side that it resizes an image to.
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

    /// The classes of an image, at its own size.
    pub fn predict(&self, image: &Picture) -> Result<Labelling, Error> {
        self.predict_at(image, image.size())
    }

    fn predict_at(&self, image: &Picture, size: [usize; 2]) -> Result<Labelling, Error> {
        let small = image.resized(working_size(image.size(), self.size), Filter::Bilinear);
        let x = NORMALISATION.tensor(&[small])?;
        let outputs = self.network.scores(&x, &mut Pass::inference())?;
        Ok(Labelling::of_scores(&outputs[outputs.len() - 1], size)?)
    }

    /// Scores it, with one image in memory for each thread of the current rayon pool.
    pub fn evaluate(&self, pairs: &[Pair]) -> Result<Evaluation, Error> {
        let one = |pair: &Pair| {
            let (image, mut found) = (Picture::read(&pair.image)?, Evaluation::default());
            let truth = LabelMap::read(&pair.labels, image.size())?
                .translated(|value| self.classes.of(value));
            found.counts.add(truth.classes(), self.predict_at(&image, truth.size())?.classes());
            found.baseline.add(truth.classes(), self.baseline.resized(truth.size()).classes());
            Ok::<_, Error>(found)
        };
        let mut found = Evaluation::default();
        for more in try_par_map(pairs, one)? {
            found.counts.merge(&more.counts);
            found.baseline.merge(&more.baseline);
        }
        if found.counts.pixels() == found.counts.unknown_pixels() {
            let cause = "no pixel of these label maps has one of the model's classes";
            return Err(Error::Data(cause.into()));
        }
        Ok(found)
    }

    mercer_store::section_methods!(SECTION);

    fn saved(&self) -> Saved {
        let baseline = (self.baseline.size()[1], self.baseline.classes().into());
        let (classes, weights) = (self.classes.clone(), Weights::of(&*self.network));
        (self.design, self.width, self.size, classes, baseline, weights, self.status)
    }

    fn restored(saved: Saved) -> Result<Self, Error> {
        let (design, width, size, classes, (columns, baseline), weights, status) = saved;
        require_within("the size", size, SIZES)?;
        let rows = baseline.len().checked_div(columns).filter(|&rows| rows > 0);
        let rows = rows.ok_or(Error::Data("the baseline is empty".into()))?;
        let baseline = Labelling::new([rows, columns], baseline);
        let network = weights.rebuild(|init| design.build(width, classes.all().len(), init))?;
        Ok(Self { design, width, size, classes, baseline, network, status })
    }
}
