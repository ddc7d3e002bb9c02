//! One shallow network on every level of a pyramid (Farabet, Couprie, Najman and LeCun 2013).
//!
//! With the image halved s times as Xₛ, and u enlarging a map to the finest grid, a pixel's
//! features are F = [f(X₀), u f(X₁), u f(X₂), …]. Each level doubles the context that they cover,
//! with no more filters. A perceptron with one hidden layer classifies them.

use super::stage::{Network, Stage, chain, grid, halving, spread};
use mercer_nn::{Dense, Error, Init, Layer, Module, Parts, Pass, Tensor, Window, parts};

pub(super) struct Multiscale {
    scales: usize,
    features: Vec<Stage>,
    hidden: Stage,
    classifier: Dense,
}

impl Multiscale {
    pub(super) fn new(
        scales: usize,
        width: usize,
        classes: usize,
        init: &mut Init,
    ) -> Result<Self, Error> {
        Ok(Self {
            scales,
            features: vec![
                Stage::new([3, width], halving(), scales, init)?,
                Stage::new([width, 2 * width], halving(), scales, init)?,
                Stage::new([2 * width, 2 * width], spread(1), scales, init)?,
                Stage::new([2 * width, 2 * width], spread(1), scales, init)?,
                Stage::new([2 * width, 3 * width], spread(1), scales, init)?,
            ],
            hidden: Stage::new([scales * 3 * width, 4 * width], Window::square(1), 1, init)?,
            classifier: Dense::new(4 * width, classes, init)?,
        })
    }
}

impl Network for Multiscale {
    fn scores(&self, images: &Tensor, pass: &mut Pass) -> Result<Vec<Tensor>, Error> {
        let (mut level, mut maps) = (images.clone(), Vec::new());
        maps.push(chain(&self.features, &level, 0, pass)?);
        for scale in 1..self.scales {
            level = level.resize_bilinear(grid(&level).map(|side| side.div_ceil(2)))?;
            maps.push(chain(&self.features, &level, scale, pass)?.resize_bilinear(grid(&maps[0]))?);
        }
        let features = Tensor::concat(&maps.iter().collect::<Vec<_>>(), 3)?;
        Ok(vec![self.classifier.forward(&self.hidden.apply(&features, 0, pass)?, pass)?])
    }
}

impl Module for Multiscale {
    fn parts(&self) -> Parts<'_, f32> {
        parts![self: features, hidden, classifier]
    }
}
