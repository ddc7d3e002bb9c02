//! What an operation must say of itself.

use std::sync::Arc;

use crate::node::Node;
use crate::{Error, Float, Gradient, Tensor};

/// A function y = f(x₀, x₁, …), with the rule that turns ∂loss/∂y into each ∂loss/∂xᵢ.
///
/// ```
/// use mercer_autograd::{Backward, Error, Operation, Tensor, gradient_error};
///
/// struct Cube;
///
/// impl Operation<f64> for Cube {
///     fn forward(&mut self, x: &[Tensor<f64>]) -> Result<Tensor<f64>, Error> {
///         x[0].mul(&x[0])?.mul(&x[0])
///     }
///
///     fn backward(&self, gradient: Tensor<f64>, pass: &mut Backward<'_, f64>) -> Result<(), Error> {
///         let x = &pass.inputs[0];
///         pass.give(0, || gradient.mul(&x.mul(x)?)?.scale(3.0))
///     }
/// }
///
/// let x = Tensor::new(&[2], &[0.5, -2.0])?;
/// assert!(gradient_error(&[x], |x| Tensor::apply(Cube, &[&x[0]]))? < 1e-8);
/// # Ok::<(), Error>(())
/// ```
pub trait Operation<T: Float>: Send + Sync + 'static {
    /// Computes y. The inputs are constants here. `self` may keep what `backward` will need.
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error>;

    /// Takes the gradient at y, and [gives](Backward::give) one to every input.
    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error>;
}

/// One operation's turn in backpropagation.
pub struct Backward<'a, T: Float> {
    /// What `forward` was given.
    pub inputs: &'a [Tensor<T>],
    /// What it returned.
    pub output: &'a Tensor<T>,
    pub(crate) sources: &'a [Option<Arc<Node>>],
    pub(crate) given: Vec<Option<Gradient<T>>>,
}

impl<T: Float> Backward<'_, T> {
    /// Whether this input exists and leads to a variable.
    pub fn wants(&self, input: usize) -> bool {
        matches!(self.sources.get(input), Some(Some(_))) && self.given[input].is_none()
    }

    /// Sets an input's gradient, and computes it only if it is wanted.
    pub fn give<G: Into<Gradient<T>>>(
        &mut self,
        input: usize,
        gradient: impl FnOnce() -> Result<G, Error>,
    ) -> Result<(), Error> {
        if self.wants(input) {
            let gradient = gradient()?.into();
            gradient.check(self.inputs[input].shape())?;
            self.given[input] = Some(gradient);
        }
        Ok(())
    }
}
