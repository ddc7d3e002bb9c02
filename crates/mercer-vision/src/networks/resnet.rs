//! ResNet (He, Zhang, Ren and Sun 2016a, table 1). Each block computes y = ReLU(x + F(x)).
//!
//! As in torchvision, a bottleneck's stride is in its 3×3 convolution. The small designs are those
//! that the paper gives for CIFAR-10, with 6n + 2 layers.

use mercer_nn::Activation::Relu;
use mercer_nn::*;

use super::{Body, Input, convolution, same};

/// The convolutions of F: each one's size, and its channels as a multiple of its stage's width.
type Branch = &'static [[usize; 2]];

const BASIC: Branch = &[[3, 1], [3, 1]];
const BOTTLENECK: Branch = &[[1, 1], [3, 1], [1, 4]];

pub(super) struct Design {
    branch: Branch,
    /// In each stage. Every stage after the first halves the map and doubles the width.
    blocks: &'static [usize],
    pub(super) is_small: bool,
}

pub(super) const R18: Design = Design { branch: BASIC, blocks: &[2, 2, 2, 2], is_small: false };
pub(super) const R34: Design = Design { blocks: &[3, 4, 6, 3], ..R18 };
pub(super) const R50: Design = Design { branch: BOTTLENECK, ..R34 };
pub(super) const R101: Design = Design { blocks: &[3, 4, 23, 3], ..R50 };
pub(super) const R152: Design = Design { blocks: &[3, 8, 36, 3], ..R50 };
pub(super) const R8: Design = Design { branch: BASIC, blocks: &[1, 1, 1], is_small: true };
pub(super) const R20: Design = Design { blocks: &[3, 3, 3], ..R8 };

/// A block's convolutions, which the pre-activation form shares.
pub(super) struct Filters<T: Float> {
    pub(super) branch: Vec<Conv2d<T>>,
    /// Before the first, and after each.
    pub(super) channels: Vec<usize>,
    /// Gives x the shape of F(x), where they differ.
    pub(super) projection: Option<Conv2d<T>>,
}

impl Design {
    /// The first convolution's channels, and its window.
    pub(super) fn stem(&self) -> (usize, Window) {
        if self.is_small { (16, same(3)) } else { (64, same(7).stride(2)) }
    }

    /// Each stage, of the blocks that `block` makes, and the channels at the end.
    pub(super) fn stages<T: Float, B: Layer<T> + 'static>(
        &self,
        block: fn(Filters<T>) -> Result<B, Error>,
        init: &mut Init,
    ) -> Result<(Vec<Sequential<T>>, usize), Error> {
        let (mut stages, mut inputs) = (Vec::new(), self.stem().0);
        for (number, &count) in self.blocks.iter().enumerate() {
            let mut stage = Sequential::new();
            for place in 0..count {
                let stride = if number > 0 && place == 0 { 2 } else { 1 };
                let filters = self.filters(inputs, self.stem().0 << number, stride, init)?;
                inputs = filters.channels[self.branch.len()];
                stage = stage.then(block(filters)?);
            }
            stages.push(stage);
        }
        Ok((stages, inputs))
    }

    fn filters<T: Float>(
        &self,
        inputs: usize,
        width: usize,
        stride: usize,
        init: &mut Init,
    ) -> Result<Filters<T>, Error> {
        let (mut branch, mut channels, mut unspent) = (Vec::new(), vec![inputs], Some(stride));
        for (place, &[size, multiple]) in self.branch.iter().enumerate() {
            let window = same(size).stride(unspent.take_if(|_| size == 3).unwrap_or(1));
            branch.push(convolution(channels[place], width * multiple, window, init)?);
            channels.push(width * multiple);
        }
        let outputs = channels[branch.len()];
        let projection = (stride > 1 || inputs != outputs)
            .then(|| convolution(inputs, outputs, same(1).stride(stride), init));
        Ok(Filters { branch, channels, projection: projection.transpose()? })
    }

    pub(super) fn body<T: Float>(&self, input: Input, init: &mut Init) -> Result<Body<T>, Error> {
        let (width, window) = self.stem();
        let mut all = Sequential::new()
            .then_named("conv1", convolution(input.channels, width, window, init)?)
            .then_named("bn1", BatchNorm::new(width)?)
            .then(Relu);
        if !self.is_small {
            all = all.then(MaxPool(same(3).stride(2)));
        }
        let (stages, channels) = self.stages(Block::new, init)?;
        for (number, stage) in (1..).zip(stages) {
            all = all.then_named(&format!("layer{number}"), stage);
        }
        Ok(Body::averaged(all, channels))
    }
}

struct Block<T: Float> {
    branch: Vec<(Conv2d<T>, BatchNorm<T>)>,
    /// Empty, unless x needs a projection.
    downsample: Sequential<T>,
}

impl<T: Float> Block<T> {
    fn new(Filters { branch, channels, projection }: Filters<T>) -> Result<Self, Error> {
        let mut downsample = Sequential::new();
        if let Some(projection) = projection {
            downsample = downsample.then(projection).then(BatchNorm::new(channels[branch.len()])?);
        }
        let normalised = |(it, &outputs)| Ok((it, BatchNorm::new(outputs)?));
        let branch = branch.into_iter().zip(&channels[1..]).map(normalised);
        Ok(Self { branch: branch.collect::<Result<_, Error>>()?, downsample })
    }
}

impl<T: Float> Module<T> for Block<T> {
    fn parts(&self) -> Parts<'_, T> {
        let mut parts: Parts<'_, T> = vec![("downsample".into(), &self.downsample)];
        for (number, (convolution, norm)) in (1..).zip(&self.branch) {
            parts.push((format!("conv{number}"), convolution));
            parts.push((format!("bn{number}"), norm));
        }
        parts
    }
}

impl<T: Float> Layer<T> for Block<T> {
    fn forward(&self, x: &Tensor<T>, pass: &mut Pass) -> Result<Tensor<T>, Error> {
        let (shortcut, mut y) = (self.downsample.forward(x, pass)?, x.clone());
        for (number, (convolution, norm)) in (1..).zip(&self.branch) {
            let at_the_end = (number == self.branch.len()).then_some(&shortcut);
            y = norm.join(&convolution.forward(&y, pass)?, at_the_end, Relu, pass)?;
        }
        Ok(y)
    }
}
