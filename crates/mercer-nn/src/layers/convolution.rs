//! Convolutions. Channels are the last axis.

use super::weighted_layer;
use crate::{Error, Float, Init, Parameter, Tensor, TensorError, Window};

/// Filters of this shape, for so many channels in and out, and their bias.
fn filters<T: Float>(
    shape: &[usize],
    inputs: usize,
    outputs: usize,
    init: &mut Init,
) -> Result<(Parameter<T>, Option<Parameter<T>>), Error> {
    let taps = shape[..shape.len() - 2].iter().copied();
    let reach = |channels| taps.clone().fold(channels, usize::saturating_mul);
    let axes: &[usize] = if shape.len() == 4 { &[3, 2, 0, 1] } else { &[2, 1, 0] };
    let weight = Parameter::new(init.weights(shape, reach(inputs), reach(outputs))?).saved_as(axes);
    Ok((weight, Some(Parameter::new(Tensor::zeros(&[outputs])?))))
}

/// Convolution of [image, row, column, channel].
#[derive(Debug)]
pub struct Conv2d<T: Float = f32> {
    /// [rows, columns, inputs, outputs].
    pub weight: Parameter<T>,
    /// One for each output.
    pub bias: Option<Parameter<T>>,
    window: Window,
}

impl<T: Float> Conv2d<T> {
    /// From so many channels to so many.
    pub fn new(
        inputs: usize,
        outputs: usize,
        window: Window,
        init: &mut Init,
    ) -> Result<Self, Error> {
        let (weight, bias) =
            filters(&[window.size[0], window.size[1], inputs, outputs], inputs, outputs, init)?;
        Ok(Self { weight, bias, window })
    }
}

weighted_layer!(Conv2d, |own, x, weight, bias, activation| x
    .convolve(weight, bias, own.window, activation));

/// Convolution of [sequence, step, channel].
#[derive(Debug)]
pub struct Conv1d<T: Float = f32> {
    /// [steps, inputs, outputs].
    pub weight: Parameter<T>,
    /// One for each output.
    pub bias: Option<Parameter<T>>,
    window: Window,
}

impl<T: Float> Conv1d<T> {
    /// From so many channels to so many. Of `window`, only what it says of columns counts, so
    /// `Window::square(3).padding(1)` reads three steps.
    pub fn new(
        inputs: usize,
        outputs: usize,
        mut window: Window,
        init: &mut Init,
    ) -> Result<Self, Error> {
        (window.size[0], window.padding[0]) = (1, 0);
        let (weight, bias) = filters(&[window.size[1], inputs, outputs], inputs, outputs, init)?;
        Ok(Self { weight, bias, window })
    }
}

weighted_layer!(Conv1d, |own, x, weight, bias, activation| match *x.shape() {
    [sequences, steps, channels] if channels == weight.shape()[1] => {
        let x = x.reshape(&[sequences, 1, steps, channels])?;
        let weight = weight.reshape(&[&[1], weight.shape()].concat())?;
        let y = x.convolve(&weight, bias, own.window, activation)?;
        y.reshape(&[sequences, y.shape()[2], y.shape()[3]])
    }
    _ => Err(TensorError::shapes("convolution", x.shape(), weight.shape())),
});

/// The transpose of a [`Conv2d`], which enlarges an image by its stride.
#[derive(Debug)]
pub struct ConvTranspose2d<T: Float = f32> {
    /// [rows, columns, outputs, inputs].
    pub weight: Parameter<T>,
    /// One for each output.
    pub bias: Option<Parameter<T>>,
    window: Window,
    extra: [usize; 2],
}

impl<T: Float> ConvTranspose2d<T> {
    /// From so many channels to so many.
    pub fn new(
        inputs: usize,
        outputs: usize,
        window: Window,
        init: &mut Init,
    ) -> Result<Self, Error> {
        let (weight, bias) =
            filters(&[window.size[0], window.size[1], outputs, inputs], inputs, outputs, init)?;
        Ok(Self { weight, bias, window, extra: [0; 2] })
    }

    /// Adds rows and columns at the end, fewer than the stride, as PyTorch's `output_padding` does.
    pub fn output_padding(self, extra: [usize; 2]) -> Self {
        Self { extra, ..self }
    }
}

weighted_layer!(ConvTranspose2d, |own, x, weight, bias, activation| {
    let y = x.convolve_transposed(weight, own.window, own.extra)?;
    bias.map_or(Ok(y.clone()), |bias| y.add(bias))?.activate(activation)
});
