//! What every layer does.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::{Activation, Error, Float, Module, Parts, Tensor, on_threads};

/// What one run through a network is for.
#[derive(Clone, Debug)]
pub struct Pass {
    /// Whether dropout drops, and batch normalisation learns from the batch.
    pub is_training: bool,
    /// Whether a graph is kept for the parameters' gradients.
    pub is_tracked: bool,
    pub(crate) random: Xoshiro256PlusPlus,
}

impl Pass {
    /// A step of training. The seed decides what is dropped.
    pub fn training(seed: u64) -> Self {
        Self {
            is_training: true,
            is_tracked: true,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    /// Prediction, which keeps no graph and changes nothing.
    pub fn inference() -> Self {
        Self { is_training: false, is_tracked: false, ..Self::training(0) }
    }
}

/// A module that takes one tensor to another.
pub trait Layer<T: Float = f32>: Module<T> {
    /// Its output.
    fn forward(&self, x: &Tensor<T>, pass: &mut Pass) -> Result<Tensor<T>, Error>;

    /// Its output, passed through `activation`. A layer that can do both at once does.
    fn forward_then(
        &self,
        x: &Tensor<T>,
        activation: Activation,
        pass: &mut Pass,
    ) -> Result<Tensor<T>, Error> {
        Ok(self.forward(x, pass)?.activate(activation)?)
    }

    /// The activation that it is, if it is no more than that.
    fn as_activation(&self) -> Option<Activation> {
        None
    }

    /// Its output in inference, on the current rayon pool.
    fn predict(&self, x: &Tensor<T>) -> Result<Tensor<T>, Error> {
        on_threads(|| self.forward(&x.detached(), &mut Pass::inference()))
    }
}

impl<T: Float> Module<T> for Activation {
    fn parts(&self) -> Parts<'_, T> {
        Vec::new()
    }
}

impl<T: Float> Layer<T> for Activation {
    fn forward(&self, x: &Tensor<T>, _: &mut Pass) -> Result<Tensor<T>, Error> {
        Ok(x.activate(*self)?)
    }

    fn as_activation(&self) -> Option<Activation> {
        Some(*self)
    }
}
