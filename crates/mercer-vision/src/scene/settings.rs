use std::ops::RangeInclusive;

use mercer_nn::require_within;

use super::{Design, Label};
use crate::Error;

/// The longer side that a network may work at.
pub(super) const SIZES: RangeInclusive<usize> = 16..=2048;

/// How to train a [`Labeller`](super::Labeller).
#[derive(Clone, Debug)]
pub struct Settings {
    /// Convolutional by default.
    pub design: Design,
    /// The first layer's channels, of which the others' are multiples. 16 by default.
    pub width: usize,
    /// The longer side that every image is resized to. By default the training images' median,
    /// or 256 if that is less.
    pub size: Option<usize>,
    /// Labels that take no part in the loss or the scores. By default 255, where the others count
    /// up by one.
    pub void: Option<Vec<Label>>,
    /// What to call the classes. By default, by their labels.
    pub names: Vec<(Label, String)>,
    /// By default enough for 3,000 steps, and at least 10.
    pub epochs: Option<usize>,
    /// Images in each step. 4 by default.
    pub batch_size: usize,
    /// AdamW's peak rate. 0.005 by default.
    pub rate: f64,
    /// Whether training also sees mirror images, as it does by default.
    pub is_mirrored: bool,
    /// The share of the images to hold out, none by default. The epoch that does best on them is kept.
    pub validation: f64,
    /// Decides the first weights, the held-out images, the batches and the views.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            design: Design::default(),
            width: 16,
            size: None,
            void: None,
            names: Vec::new(),
            epochs: None,
            batch_size: 4,
            rate: 0.005,
            is_mirrored: true,
            validation: 0.0,
            seed: 0,
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<(), Error> {
        self.design.check(self.width)?;
        self.size.map_or(Ok(()), |size| require_within("the size", size, SIZES))?;
        require_within("the batch size", self.batch_size, 1..=1024)?;
        Ok(require_within("the share to hold out", self.validation, 0.0..=0.9)?)
    }
}
