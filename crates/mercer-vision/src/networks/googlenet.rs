//! GoogLeNet (Szegedy and others 2015, table 1): modules that look through several windows at once.
//!
//! As in torchvision, every convolution is batch-normalised and the "5×5" branch reads 3×3. The
//! auxiliary classifiers, which prediction never uses, are left out.

use mercer_nn::Activation::Relu;
use mercer_nn::*;

use super::{Body, Input, convolution, same};
use Row::*;

pub(super) enum Row {
    /// Its filter's size and stride, and its channels.
    Convolution(&'static str, usize, usize, usize),
    /// Its size. The stride is 2.
    Pool(usize),
    /// The channels of 1×1, 3×3 reduce, 3×3, 5×5 reduce, 5×5 and the pool's projection.
    Inception(&'static str, [usize; 6]),
}

pub(super) const FULL: &[Row] = &[
    Convolution("conv1", 7, 2, 64),
    Pool(3),
    Convolution("conv2", 1, 1, 64),
    Convolution("conv3", 3, 1, 192),
    Pool(3),
    Inception("inception3a", [64, 96, 128, 16, 32, 32]),
    Inception("inception3b", [128, 128, 192, 32, 96, 64]),
    Pool(3),
    Inception("inception4a", [192, 96, 208, 16, 48, 64]),
    Inception("inception4b", [160, 112, 224, 24, 64, 64]),
    Inception("inception4c", [128, 128, 256, 24, 64, 64]),
    Inception("inception4d", [112, 144, 288, 32, 64, 64]),
    Inception("inception4e", [256, 160, 320, 32, 128, 128]),
    Pool(2),
    Inception("inception5a", [256, 160, 320, 32, 128, 128]),
    Inception("inception5b", [384, 192, 384, 48, 128, 128]),
];

pub(super) const SMALL: &[Row] = &[
    Convolution("conv1", 3, 1, 16),
    Pool(3),
    Inception("inception3a", [16, 16, 16, 16, 16, 16]),
    Pool(3),
    Inception("inception4a", [32, 32, 64, 16, 16, 16]),
    Pool(3),
    Inception("inception5a", [32, 48, 96, 16, 32, 32]),
];

pub(super) fn body<T: Float>(
    table: &[Row],
    input: Input,
    init: &mut Init,
) -> Result<Body<T>, Error> {
    let (mut all, mut channels) = (Sequential::new(), input.channels);
    for row in table {
        (all, channels) = match *row {
            Convolution(name, size, stride, outputs) => {
                let unit = unit(channels, outputs, same(size).stride(stride), init)?;
                (all.then_named(name, unit), outputs)
            }
            Pool(size) => (all.then(CeilMaxPool(Window::square(size).stride(2))), channels),
            Inception(name, widths @ [one, _, three, _, five, pooled]) => {
                let module = Branches::new(channels, widths, init)?;
                (all.then_named(name, module), one + three + five + pooled)
            }
        };
    }
    let body = Body::averaged(all, channels);
    let averaged = body.summary;
    Ok(Body { summary: Box::new(|init| Ok(averaged(init)?.then(Dropout(0.2)))), ..body })
}

fn unit<T: Float>(
    inputs: usize,
    outputs: usize,
    window: Window,
    init: &mut Init,
) -> Result<Sequential<T>, Error> {
    let mut norm = BatchNorm::new(outputs)?;
    norm.epsilon = 1e-3;
    let unit = Sequential::new().then_named("conv", convolution(inputs, outputs, window, init)?);
    Ok(unit.then_named("bn", norm).then(Relu))
}

/// An inception module: four branches, whose channels are joined.
struct Branches<T: Float>([Sequential<T>; 4]);

impl<T: Float> Branches<T> {
    fn new(inputs: usize, widths: [usize; 6], init: &mut Init) -> Result<Self, Error> {
        let [one, to_three, three, to_five, five, pooled] = widths;
        let mut unit = |inputs, outputs, size| unit(inputs, outputs, same(size), init);
        Ok(Self([
            unit(inputs, one, 1)?,
            Sequential::new().then(unit(inputs, to_three, 1)?).then(unit(to_three, three, 3)?),
            Sequential::new().then(unit(inputs, to_five, 1)?).then(unit(to_five, five, 3)?),
            Sequential::new().then(MaxPool(same(3))).then(unit(inputs, pooled, 1)?),
        ]))
    }
}

impl<T: Float> Module<T> for Branches<T> {
    fn parts(&self) -> Parts<'_, T> {
        (1..).zip(&self.0).map(|(number, it)| (format!("branch{number}"), it as _)).collect()
    }
}

impl<T: Float> Layer<T> for Branches<T> {
    fn forward(&self, x: &Tensor<T>, pass: &mut Pass) -> Result<Tensor<T>, Error> {
        let [a, b, c, d] = self.0.each_ref().map(|branch| branch.forward(x, pass));
        Ok(Tensor::concat(&[&a?, &b?, &c?, &d?], 3)?)
    }
}
