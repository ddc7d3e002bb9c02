//! VGG (Simonyan and Zisserman 2015, table 1): stages of 3×3 convolutions, each ended by a pool.

use mercer_nn::Activation::Relu;
use mercer_nn::{BatchNorm, Conv2d, Dense, Dropout, Error, Flatten, Float, Init, Sequential};

use super::{Body, Input, halve, same};

pub(super) struct Design {
    /// The convolutions in each stage, and their channels.
    depths: &'static [usize],
    channels: &'static [usize],
    hidden: usize,
    dropout: f64,
    has_batch_norm: bool,
}

pub(super) const A: Design = Design {
    depths: &[1, 1, 2, 2, 2],
    channels: &[64, 128, 256, 512, 512],
    hidden: 4096,
    dropout: 0.5,
    has_batch_norm: false,
};
pub(super) const B: Design = Design { depths: &[2, 2, 2, 2, 2], ..A };
pub(super) const D: Design = Design { depths: &[2, 2, 3, 3, 3], ..A };
pub(super) const E: Design = Design { depths: &[2, 2, 4, 4, 4], ..A };
pub(super) const SMALL: Design =
    Design { depths: &[1, 2, 2], channels: &[16, 32, 64], hidden: 128, dropout: 0.1, ..A }
        .normalised();

impl Design {
    pub(super) const fn normalised(self) -> Self {
        Self { has_batch_norm: true, ..self }
    }

    pub(super) fn body<T: Float>(&self, input: Input, init: &mut Init) -> Result<Body<T>, Error> {
        let (mut features, Input { mut side, mut channels }) = (Sequential::new(), input);
        for (&depth, &outputs) in self.depths.iter().zip(self.channels) {
            for _ in 0..depth {
                features = features.then(Conv2d::new(channels, outputs, same(3), init)?);
                if self.has_batch_norm {
                    features = features.then(BatchNorm::new(outputs)?);
                }
                (features, channels) = (features.then(Relu), outputs);
            }
            (features, side) = (features.then(halve()), side / 2);
        }
        let Self { hidden, dropout, .. } = *self;
        let summary = Box::new(move |init: &mut Init| {
            let classifier = Sequential::new()
                .then(Dense::new(side * side * channels, hidden, init)?)
                .then(Relu)
                .then(Dropout(dropout))
                .then(Dense::new(hidden, hidden, init)?)
                .then(Relu)
                .then(Dropout(dropout));
            Ok(Sequential::new().then(Flatten).then_named("classifier", classifier))
        });
        let convolutions = Sequential::new().then_named("features", features);
        Ok(Body { convolutions, summary, features: hidden })
    }
}
