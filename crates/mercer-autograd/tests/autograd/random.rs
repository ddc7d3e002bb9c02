use mercer_autograd::{Activation, Norm, Tensor, Window};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn between(&mut self, least: usize, most: usize) -> usize {
        self.0.random_range(least..=most)
    }

    pub(crate) fn sizes<const N: usize>(&mut self, least: usize, most: usize) -> [usize; N] {
        [(); N].map(|()| self.between(least, most))
    }

    pub(crate) fn shape(&mut self) -> Vec<usize> {
        (0..self.between(1, 4)).map(|_| self.between(1, 4)).collect()
    }

    pub(crate) fn tensor(&mut self, shape: &[usize]) -> Tensor<f64> {
        Tensor::build(shape, |values| values.fill_with(|| self.0.random_range(-1.0..1.0))).unwrap()
    }

    /// One with no kink, which differences could straddle.
    pub(crate) fn activation(&mut self) -> Activation {
        [Activation::Identity, Activation::Sigmoid, Activation::Tanh][self.between(0, 2)]
    }

    /// A window, and the rows and columns of an image that it fits.
    pub(crate) fn window(&mut self) -> (Window, [usize; 2]) {
        let (size, dilation, stride) = (self.sizes(1, 4), self.sizes(1, 2), self.sizes(1, 3));
        let padding = size.map(|size| self.between(0, size / 2));
        let window = Window { size, stride, padding, dilation };
        (window, [0, 1].map(|axis| (size[axis] - 1) * dilation[axis] + self.between(1, 5)))
    }
}

/// By the batch's own moments, and nothing else.
pub(crate) fn plain_norm<'a>(scale: &'a Tensor<f64>, shift: &'a Tensor<f64>) -> Norm<'a, f64> {
    let activation = Activation::Identity;
    Norm { scale, shift, moments: None, epsilon: 0.0, shortcut: None, activation }
}

#[track_caller]
pub(crate) fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_close =
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(is_close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}
