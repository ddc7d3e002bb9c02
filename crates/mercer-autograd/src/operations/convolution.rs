//! Convolution and its transpose. Each is the other's gradient.

use mercer_linalg::network::{Convolution, PackedWeights};

use super::dense::{bias, give_bias};
use super::elementwise::before_activation;
use crate::tensor::count;
use crate::{Activation, Backward, Error, Float, Operation, Tensor, Window};

pub(super) const IMAGES: &str = "[images, rows, columns, channels]";

/// The convolution of images of this `shape`.
fn plan<T: Float>(
    shape: &[usize],
    weights: &Tensor<T>,
    window: Window,
) -> Result<Convolution, Error> {
    const NAME: &str = "convolution";
    let images: [usize; 4] = shape.try_into().map_err(|_| Error::shape(NAME, IMAGES, shape))?;
    let bad_window =
        |shape: &[usize]| Error::Window { operation: NAME, window, shape: shape.into() };
    let outputs = match *weights.shape() {
        [rows, columns, ..] if [rows, columns] != window.size => {
            return Err(bad_window(weights.shape()));
        }
        [_, _, channels, outputs] if channels == images[3] => outputs,
        _ => return Err(Error::shapes(NAME, shape, weights.shape())),
    };
    let plan = Convolution::new(images, outputs, window).ok_or_else(|| bad_window(shape))?;
    let padded = |axis: usize| images[1 + axis] + 2 * window.padding[axis];
    count(&[images[0], padded(0), padded(1), images[3]])?;
    Ok(plan)
}

struct Convolve {
    window: Window,
    activation: Activation,
    /// Weights that are not being trained are packed once, and kept so.
    is_frozen: bool,
}

impl<T: Float> Operation<T> for Convolve {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let (x, weights, fresh) = (&inputs[0], &inputs[1], PackedWeights::default());
        let plan = plan(x.shape(), weights, self.window)?;
        let filters = weights.filters().filter(|_| self.is_frozen).unwrap_or(&fresh);
        let finish = (bias(inputs, plan.output_shape()[3])?, self.activation);
        Tensor::build(&plan.output_shape(), |y| {
            plan.forward(x.values(), (weights.values(), filters), finish, y)
        })
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let (x, weights) = (&pass.inputs[0], &pass.inputs[1]);
        let plan = plan(x.shape(), weights, self.window)?;
        let delta = before_activation(self.activation, pass.output, gradient);
        pass.give(0, || {
            Ok(x.build_like(|out| plan.input_gradient(delta.values(), weights.values(), out)))
        })?;
        pass.give(1, || {
            Ok(weights.build_like(|out| plan.weight_gradient(x.values(), delta.values(), out)))
        })?;
        give_bias(&delta, pass)
    }
}

/// The window, and the rows and columns to add after the last that it reaches.
struct Transposed(Window, [usize; 2]);

impl<T: Float> Operation<T> for Transposed {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        const NAME: &str = "transposed convolution";
        let (Self(window, extra), x, weights) = (&*self, &inputs[0], &inputs[1]);
        let (&[images, rows, columns, _], &[_, _, channels, _]) = (x.shape(), weights.shape())
        else {
            return Err(Error::shapes(NAME, x.shape(), weights.shape()));
        };
        let along = |axis: usize, len: usize| {
            let reach = |count: usize, step: usize| count.checked_sub(1)?.checked_mul(step);
            let last = reach(len, window.stride[axis])?
                .checked_add(reach(window.size[axis], window.dilation[axis])?)?;
            let extra = Some(extra[axis]).filter(|&extra| extra < window.stride[axis])?;
            last.checked_add(1 + extra)?.checked_sub(window.padding[axis].checked_mul(2)?)
        };
        let bad_window =
            || Error::Window { operation: NAME, window: *window, shape: x.shape().into() };
        let (rows, columns) = along(0, rows).zip(along(1, columns)).ok_or_else(bad_window)?;
        let shape = [images, rows, columns, channels];
        let plan = plan(&shape, weights, *window)?;
        if plan.output_shape() != x.shape() {
            return Err(Error::shapes(NAME, x.shape(), weights.shape()));
        }
        Tensor::build(&shape, |y| plan.input_gradient(x.values(), weights.values(), y))
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let (x, weights) = (&pass.inputs[0], &pass.inputs[1]);
        let plan = plan(gradient.shape(), weights, self.0)?;
        pass.give(0, || gradient.convolve(weights, None, self.0, Activation::Identity))?;
        pass.give(1, || {
            Ok(weights.build_like(|out| plan.weight_gradient(gradient.values(), x.values(), out)))
        })
    }
}

impl<T: Float> Tensor<T> {
    /// activation(convolution + bias), of [image, row, column, channel] with weights laid out as
    /// [row, column, channel in, channel out].
    #[inline(never)]
    pub fn convolve(
        &self,
        weights: &Self,
        bias: Option<&Self>,
        window: Window,
        activation: Activation,
    ) -> Result<Self, Error> {
        let inputs: Vec<_> = [self, weights].into_iter().chain(bias).collect();
        Self::apply(Convolve { window, activation, is_frozen: !weights.is_tracked() }, &inputs)
    }

    /// The transpose of that convolution, so the weights' last axis meets these channels. `extra`
    /// rows and columns, fewer than the stride, are added at the end.
    #[inline(never)]
    pub fn convolve_transposed(
        &self,
        weights: &Self,
        window: Window,
        extra: [usize; 2],
    ) -> Result<Self, Error> {
        Self::apply(Transposed(window, extra), &[self, weights])
    }
}
