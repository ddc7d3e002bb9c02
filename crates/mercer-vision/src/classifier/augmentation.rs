//! Data augmentation: a different view of each image in every epoch.

use std::sync::OnceLock;

use mercer_nn::try_par_map;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{Error, Picture, Pictures, Preprocessing, Region};

/// How much longer than wide the part of an image is that views are taken from, at most.
const LONGEST: f64 = 1.5;

/// How training varies its images.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Augmentation {
    /// Not at all.
    None,
    /// By zooming and moving the square a little.
    #[default]
    Crop,
    /// And by mirroring half of them, which would change the meaning of a letter or an arrow.
    Mirror,
}

impl Augmentation {
    fn view(self, image: &Picture, preprocessing: &Preprocessing, seed: u64) -> Picture {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let zoom = random.random_range(0.8..1.1);
        let size = preprocessing.centre(image).size.map(|len| len * zoom);
        let start = [0, 1].map(|axis| {
            let margin = (image.size()[axis] as f64 - size[axis]) / 2.0;
            margin
                + random.random_range(-1.0..1.0) * margin.clamp(size[axis] / 14.0, size[axis] / 4.0)
        });
        let view =
            image.resampled(Region { start, size }, [preprocessing.side; 2], preprocessing.filter);
        if self == Self::Mirror && random.random_bool(0.5) { view.mirrored() } else { view }
    }
}

/// The squares that training sees. A file is decoded once and kept at a small size, while there is
/// memory for it.
pub(super) struct Views<'a> {
    images: &'a Pictures,
    preprocessing: Preprocessing,
    augmentation: Augmentation,
    kept: Vec<OnceLock<Picture>>,
}

impl<'a> Views<'a> {
    pub(super) fn new(
        images: &'a Pictures,
        preprocessing: Preprocessing,
        augmentation: Augmentation,
        memory: usize,
    ) -> Self {
        let bytes = 3.0 * LONGEST * (preprocessing.shorter_side as f64).powi(2);
        let kept = vec![OnceLock::new(); images.len().min((memory as f64 / bytes) as usize)];
        Self { images, preprocessing, augmentation, kept }
    }

    /// With no seed, the central squares.
    pub(super) fn of(&self, numbers: &[usize], seed: Option<u64>) -> Result<Vec<Picture>, Error> {
        let seed = seed.filter(|_| self.augmentation != Augmentation::None);
        let view = |image: &Picture, number: usize| match seed {
            Some(seed) => {
                self.augmentation.view(image, &self.preprocessing, seed ^ (number as u64) << 32)
            }
            None => self.preprocessing.crop(image),
        };
        let of_number = |&number: &usize| {
            let place = self.kept.get(number);
            if let Some(image) = self.images.held(number).or(place.and_then(OnceLock::get)) {
                return Ok(view(image, number));
            }
            let small = self.shrink(&*self.images.get(number)?);
            Ok(view(place.map_or(&small, |place| place.get_or_init(|| small.clone())), number))
        };
        try_par_map(numbers, of_number)
    }

    /// The part that views are taken from, with no more pixels than they need.
    fn shrink(&self, image: &Picture) -> Picture {
        let whole = image.size().map(|len| len as f64);
        let shorter = whole[0].min(whole[1]);
        let size = whole.map(|len| len.min((LONGEST * shorter).floor()));
        let start = [0, 1].map(|axis| ((whole[axis] - size[axis]) / 2.0).floor());
        let scale = (self.preprocessing.shorter_side as f64 / shorter).min(1.0);
        let pixels = size.map(|len| (len * scale).round() as usize);
        image.resampled(Region { start, size }, pixels, self.preprocessing.filter)
    }
}
