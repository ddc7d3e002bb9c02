//! A fully convolutional network with skip connections (Long, Shelhamer and Darrell 2015).
//!
//! The way down finds what is there, on ever coarser grids. The way up says where, by adding to
//! each enlarged map the features that the way down had at that size.

use super::stage::{Network, Stage, chain, grid, halving, spread};
use mercer_nn::{Dense, Error, Init, Layer, Module, Parts, Pass, Tensor, parts};

/// The channels at 1/2, 1/4, 1/8 and 1/16 of the image's size, in widths.
const CHANNELS: [usize; 4] = [1, 2, 4, 6];

pub(super) struct Convolutional {
    down: Vec<Vec<Stage>>,
    /// From the channels of the next coarser level to those of each.
    narrow: Vec<Dense>,
    up: Vec<Stage>,
    classifier: Dense,
}

impl Convolutional {
    pub(super) fn new(width: usize, classes: usize, init: &mut Init) -> Result<Self, Error> {
        let channels = CHANNELS.map(|widths| widths * width);
        let mut down = vec![vec![Stage::new([3, width], halving(), 1, init)?]];
        let (mut narrow, mut up) = (Vec::new(), Vec::new());
        for (&fine, &coarse) in channels.iter().zip(&channels[1..]) {
            down.push(vec![
                Stage::new([fine, coarse], halving(), 1, init)?,
                Stage::new([coarse, coarse], spread(1), 1, init)?,
            ]);
            narrow.push(Dense::new(coarse, fine, init)?);
            up.push(Stage::new([fine, fine], spread(1), 1, init)?);
        }
        Ok(Self { down, narrow, up, classifier: Dense::new(width, classes, init)? })
    }
}

impl Network for Convolutional {
    fn scores(&self, images: &Tensor, pass: &mut Pass) -> Result<Vec<Tensor>, Error> {
        let (mut x, mut levels) = (images.clone(), Vec::new());
        for stages in &self.down {
            x = chain(stages, &x, 0, pass)?;
            levels.push(x.clone());
        }
        for ((narrow, up), finer) in self.narrow.iter().zip(&self.up).zip(&levels).rev() {
            let enlarged = narrow.forward(&x, pass)?.resize_nearest(grid(finer))?;
            x = up.apply(&enlarged.add(finer)?, 0, pass)?;
        }
        Ok(vec![self.classifier.forward(&x, pass)?])
    }
}

impl Module for Convolutional {
    fn parts(&self) -> Parts<'_, f32> {
        parts![self: down, narrow, up, classifier]
    }
}
