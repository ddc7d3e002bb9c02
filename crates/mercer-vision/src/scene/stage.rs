//! What the three designs share: their trait, and their one building block.

use mercer_nn::{
    Activation, BatchNorm, Conv2d, Error, Init, Layer, Module, Parts, Pass, Tensor, Window, parts,
};

pub(super) trait Network: Module {
    /// Each class's score, as [image, row, column, class] on a grid coarser than the pixels. The last
    /// is the answer, and any before it are intermediate outputs, for deep supervision.
    fn scores(&self, images: &Tensor, pass: &mut Pass) -> Result<Vec<Tensor>, Error>;
}

/// Convolution, batch normalisation and ReLU. Where the filters are used several times, on scales
/// or steps whose statistics differ, each use has its own normalisation.
pub(super) struct Stage {
    filters: Conv2d,
    norms: Vec<BatchNorm>,
}

impl Stage {
    pub(super) fn new(
        [inputs, outputs]: [usize; 2],
        window: Window,
        uses: usize,
        init: &mut Init,
    ) -> Result<Self, Error> {
        Ok(Self {
            filters: Conv2d::new(inputs, outputs, window, init)?.without_bias(),
            norms: (0..uses).map(|_| BatchNorm::new(outputs)).collect::<Result<_, _>>()?,
        })
    }

    pub(super) fn apply(&self, x: &Tensor, turn: usize, pass: &mut Pass) -> Result<Tensor, Error> {
        self.norms[turn].forward_then(&self.filters.forward(x, pass)?, Activation::Relu, pass)
    }
}

impl Module for Stage {
    fn parts(&self) -> Parts<'_, f32> {
        parts![self: filters, norms]
    }
}

/// The stages one after another, in their use number `turn`.
pub(super) fn chain(
    stages: &[Stage],
    x: &Tensor,
    turn: usize,
    pass: &mut Pass,
) -> Result<Tensor, Error> {
    stages.iter().try_fold(x.clone(), |x, stage| stage.apply(&x, turn, pass))
}

/// 3 × 3, with its pixels so far apart. It keeps the size.
pub(super) fn spread(dilation: usize) -> Window {
    Window::square(3).dilation(dilation).padding(dilation)
}

/// 3 × 3 at every other pixel, which halves the size.
pub(super) fn halving() -> Window {
    spread(1).stride(2)
}

/// The rows and columns of [image, row, column, channel].
pub(super) fn grid(x: &Tensor) -> [usize; 2] {
    [x.shape()[1], x.shape()[2]]
}
