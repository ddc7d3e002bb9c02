//! What every layer does.

use crate::{Activation, Error, Float, Module, Parts, Pass, Tensor, on_threads};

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
