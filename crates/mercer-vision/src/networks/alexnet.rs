//! AlexNet (Krizhevsky, Sutskever and Hinton 2012), in torchvision's form: one tower, with the
//! widths of Krizhevsky's 2014 version and no local response normalisation.

use mercer_nn::Activation::Relu;
use mercer_nn::{Conv2d, Dense, Dropout, Error, Flatten, Float, Init, MaxPool, Sequential, Window};

use super::{Body, Input, same};

pub(super) struct Design {
    /// The first filter's size and stride.
    first: [usize; 2],
    channels: [usize; 5],
    hidden: usize,
    dropout: f64,
}

pub(super) const FULL: Design =
    Design { first: [11, 4], channels: [64, 192, 384, 256, 256], hidden: 4096, dropout: 0.5 };
pub(super) const SMALL: Design =
    Design { first: [5, 1], channels: [16, 32, 64, 64, 64], hidden: 256, dropout: 0.1 };

impl Design {
    pub(super) fn body<T: Float>(&self, input: Input, init: &mut Init) -> Result<Body<T>, Error> {
        let Self { first: [size, stride], channels: [c1, c2, c3, c4, c5], hidden, dropout } = *self;
        let pool = MaxPool(Window::square(3).stride(2));
        let first = Window::square(size).stride(stride).padding(2);
        let features = Sequential::new()
            .then(Conv2d::new(input.channels, c1, first, init)?)
            .then(Relu)
            .then(pool)
            .then(Conv2d::new(c1, c2, same(5), init)?)
            .then(Relu)
            .then(pool)
            .then(Conv2d::new(c2, c3, same(3), init)?)
            .then(Relu)
            .then(Conv2d::new(c3, c4, same(3), init)?)
            .then(Relu)
            .then(Conv2d::new(c4, c5, same(3), init)?)
            .then(Relu)
            .then(pool);
        let side = (0..3).fold((input.side + 4 - size) / stride + 1, |side, _| (side - 1) / 2);
        let summary = Box::new(move |init: &mut Init| {
            let classifier = Sequential::new()
                .then(Dropout(dropout))
                .then(Dense::new(side * side * c5, hidden, init)?)
                .then(Relu)
                .then(Dropout(dropout))
                .then(Dense::new(hidden, hidden, init)?)
                .then(Relu);
            Ok(Sequential::new().then(Flatten).then_named("classifier", classifier))
        });
        let convolutions = Sequential::new().then_named("features", features);
        Ok(Body { convolutions, summary, features: hidden })
    }
}
