//! LeNet-5 (LeCun, Bottou, Bengio and Haffner 1998), as it is built today: with ReLU, max pooling,
//! every channel connected, and a dense layer at the end. The padding makes 28 pixels the paper's 32.

use mercer_nn::Activation::Relu;
use mercer_nn::{Conv2d, Dense, Error, Flatten, Float, Init, Sequential, Window};

use super::{Body, Input, halve, same};

pub(super) fn body<T: Float>(input: Input, init: &mut Init) -> Result<Body<T>, Error> {
    let convolutions = Sequential::new()
        .then_named("c1", Conv2d::new(input.channels, 6, same(5), init)?)
        .then(Relu)
        .then(halve())
        .then_named("c3", Conv2d::new(6, 16, Window::square(5), init)?)
        .then(Relu)
        .then(halve());
    let side = (input.side / 2 - 4) / 2;
    let summary = Box::new(move |init: &mut Init| {
        Ok(Sequential::new()
            .then(Flatten)
            .then_named("c5", Dense::new(side * side * 16, 120, init)?)
            .then(Relu)
            .then_named("f6", Dense::new(120, 84, init)?)
            .then(Relu))
    });
    Ok(Body { convolutions, summary, features: 84 })
}
