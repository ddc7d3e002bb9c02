//! DenseNet-BC (Huang, Liu, van der Maaten and Weinberger 2017, table 1). Within a block, each layer
//! reads all that came before it and adds its own channels: x ← [x, H(x)].

use mercer_nn::Activation::Relu;
use mercer_nn::*;

use super::{Body, Input, convolution, same};

pub(super) struct Design {
    /// The channels that a layer adds.
    growth: usize,
    /// In each block.
    layers: &'static [usize],
    /// The first filter's size and stride.
    first: [usize; 2],
}

pub(super) const D121: Design = Design { growth: 32, layers: &[6, 12, 24, 16], first: [7, 2] };
pub(super) const D161: Design = Design { growth: 48, layers: &[6, 12, 36, 24], ..D121 };
pub(super) const D169: Design = Design { layers: &[6, 12, 32, 32], ..D121 };
pub(super) const D201: Design = Design { layers: &[6, 12, 48, 32], ..D121 };
pub(super) const SMALL: Design = Design { growth: 16, layers: &[2, 3, 4], first: [3, 1] };

impl Design {
    pub(super) fn body<T: Float>(&self, input: Input, init: &mut Init) -> Result<Body<T>, Error> {
        let Self { growth, layers, first: [size, stride] } = *self;
        let mut channels = 2 * growth;
        let stem = convolution(input.channels, channels, same(size).stride(stride), init)?;
        let mut all = Sequential::new()
            .then_named("conv0", stem)
            .then_named("norm0", BatchNorm::new(channels)?)
            .then(Relu)
            .then(MaxPool(same(3).stride(2)));
        for (block, &count) in (1..).zip(layers) {
            for layer in 1..=count {
                let grow = Sequential::new()
                    .then_named("", unit("1", channels, 4 * growth, 1, init)?)
                    .then_named("", unit("2", 4 * growth, growth, 3, init)?);
                all =
                    all.then_named(&format!("denseblock{block}.denselayer{layer}"), Appended(grow));
                channels += growth;
            }
            if block < layers.len() {
                let transition = unit("", channels, channels / 2, 1, init)?
                    .then(AveragePool(Window::square(2).stride(2)));
                all = all.then_named(&format!("transition{block}"), transition);
                channels /= 2;
            }
        }
        let all = all.then_named("norm5", BatchNorm::new(channels)?).then(Relu);
        Ok(Body::averaged(Sequential::new().then_named("features", all), channels))
    }
}

fn unit<T: Float>(
    suffix: &str,
    inputs: usize,
    outputs: usize,
    size: usize,
    init: &mut Init,
) -> Result<Sequential<T>, Error> {
    Ok(Sequential::new()
        .then_named(&format!("norm{suffix}"), BatchNorm::new(inputs)?)
        .then(Relu)
        .then_named(&format!("conv{suffix}"), convolution(inputs, outputs, same(size), init)?))
}

/// [x, H(x)].
struct Appended<T: Float>(Sequential<T>);

impl<T: Float> Module<T> for Appended<T> {
    fn parts(&self) -> Parts<'_, T> {
        self.0.parts()
    }
}

impl<T: Float> Layer<T> for Appended<T> {
    fn forward(&self, x: &Tensor<T>, pass: &mut Pass) -> Result<Tensor<T>, Error> {
        Ok(Tensor::concat(&[x, &self.0.forward(x, pass)?], 3)?)
    }
}
