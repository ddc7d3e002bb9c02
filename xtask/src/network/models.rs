//! The networks that are timed, under the names that `peers/network_models.py` gives their weights.

use mercer_nn::Activation::Relu;
use mercer_nn::*;

pub(super) const SYMBOLS: usize = 65;

pub(super) fn mlp<T: Float>(init: &mut Init) -> Result<Sequential<T>, Error> {
    let hidden = Sequential::new().then(Dense::new(784, 256, init)?).then(Relu);
    Ok(hidden.then(Dense::new(256, 128, init)?).then(Relu).then(Dense::new(128, 10, init)?))
}

pub(super) fn lenet<T: Float>(init: &mut Init) -> Result<Sequential<T>, Error> {
    let halve = MaxPool(Window::square(2).stride(2));
    Ok(Sequential::new()
        .then(Conv2d::new(1, 6, Window::square(5).padding(2), init)?)
        .then(Relu)
        .then(halve)
        .then(Conv2d::new(6, 16, Window::square(5), init)?)
        .then(Relu)
        .then(halve)
        .then(Flatten)
        .then(Dense::new(400, 120, init)?)
        .then(Relu)
        .then(Dense::new(120, 84, init)?)
        .then(Relu)
        .then(Dense::new(84, 10, init)?))
}

/// Predicts each next symbol. Its input holds the symbols' numbers, as [step, sequence].
pub(super) struct Symbols<T: Float> {
    embedding: Embedding<T>,
    cells: Recurrent<T>,
    head: Dense<T>,
}

impl<T: Float> Symbols<T> {
    pub(super) fn new(cell: Cell, init: &mut Init) -> Result<Self, Error> {
        Ok(Self {
            embedding: Embedding::new(SYMBOLS, 256, init)?,
            cells: Recurrent::new(cell, 256, 256, 2, init)?,
            head: Dense::new(256, SYMBOLS, init)?,
        })
    }
}

impl<T: Float> Module<T> for Symbols<T> {
    fn parts(&self) -> Parts<'_, T> {
        parts![self: embedding, cells, head]
    }
}

impl<T: Float> Layer<T> for Symbols<T> {
    fn forward(&self, x: &Tensor<T>, pass: &mut Pass) -> Result<Tensor<T>, Error> {
        let symbols: Vec<_> = x.values().iter().map(|&number| number.into() as usize).collect();
        let x = self.embedding.look_up(&symbols, x.shape(), pass)?;
        self.head.forward(&self.cells.forward(&x, pass)?, pass)
    }
}

fn convolution<T: Float>(
    channels: [usize; 2],
    size: usize,
    stride: usize,
    init: &mut Init,
) -> Result<Conv2d<T>, Error> {
    let window = Window::square(size).stride(stride).padding(size / 2);
    Ok(Conv2d::new(channels[0], channels[1], window, init)?.without_bias())
}

struct Residual<T: Float> {
    conv1: Conv2d<T>,
    bn1: BatchNorm<T>,
    conv2: Conv2d<T>,
    bn2: BatchNorm<T>,
    downsample: Sequential<T>,
}

impl<T: Float> Residual<T> {
    fn new(inputs: usize, outputs: usize, init: &mut Init) -> Result<Self, Error> {
        let (stride, mut downsample) = (outputs / inputs, Sequential::new());
        if stride > 1 {
            downsample = downsample
                .then(convolution([inputs, outputs], 1, stride, init)?)
                .then(BatchNorm::new(outputs)?);
        }
        Ok(Self {
            conv1: convolution([inputs, outputs], 3, stride, init)?,
            bn1: BatchNorm::new(outputs)?,
            conv2: convolution([outputs; 2], 3, 1, init)?,
            bn2: BatchNorm::new(outputs)?,
            downsample,
        })
    }
}

impl<T: Float> Module<T> for Residual<T> {
    fn parts(&self) -> Parts<'_, T> {
        parts![self: conv1, bn1, conv2, bn2, downsample]
    }
}

impl<T: Float> Layer<T> for Residual<T> {
    fn forward(&self, x: &Tensor<T>, pass: &mut Pass) -> Result<Tensor<T>, Error> {
        let shortcut = self.downsample.forward(x, pass)?;
        let y = self.bn1.forward_then(&self.conv1.forward(x, pass)?, Relu, pass)?;
        self.bn2.join(&self.conv2.forward(&y, pass)?, Some(&shortcut), Relu, pass)
    }
}

pub(super) fn resnet18<T: Float>(init: &mut Init) -> Result<Sequential<T>, Error> {
    let mut network = Sequential::new()
        .then_named("conv1", convolution([3, 64], 7, 2, init)?)
        .then_named("bn1", BatchNorm::new(64)?)
        .then(Relu)
        .then(MaxPool(Window::square(3).stride(2).padding(1)));
    for (number, [inputs, outputs]) in (1..).zip([[64, 64], [64, 128], [128, 256], [256, 512]]) {
        let stage = Sequential::new()
            .then(Residual::new(inputs, outputs, init)?)
            .then(Residual::new(outputs, outputs, init)?);
        network = network.then_named(&format!("layer{number}"), stage);
    }
    Ok(network.then(GlobalAveragePool).then_named("fc", Dense::new(512, 1000, init)?))
}
