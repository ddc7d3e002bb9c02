//! Convolution, on images laid out as [image, row, column, channel] and filters as
//! [row, column, channel in, channel out]:
//!
//! ```text
//! y[n, i, j, o] = Σ x[n, i·stride + u·dilation − padding, j·stride + v·dilation − padding, c] · w[u, v, c, o]
//! ```

mod direct;
#[cfg(test)]
mod tests;
mod transforms;
mod winograd;

use std::sync::OnceLock;

use super::{Activation, Float, Packed, Start};
use crate::InstructionSet;

/// The most weights whose form for Winograd's method, at four times the size, is worth keeping.
const MOST_KEPT_FOURFOLD: usize = 1 << 20;

/// How a filter or a pool moves over an image. Each pair is down, and then across.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The pixels that it reads.
    pub size: [usize; 2],
    /// The distance from one position to the next.
    pub stride: [usize; 2],
    /// The margin added on both sides of the image.
    pub padding: [usize; 2],
    /// The distance between the pixels that it reads.
    pub dilation: [usize; 2],
}

impl Window {
    /// A window of `rows` × `columns` that visits every position inside the image.
    pub fn new(rows: usize, columns: usize) -> Self {
        Self { size: [rows, columns], stride: [1; 2], padding: [0; 2], dilation: [1; 2] }
    }

    /// A square window.
    pub fn square(size: usize) -> Self {
        Self::new(size, size)
    }

    /// Sets the stride in both directions.
    pub fn stride(self, stride: usize) -> Self {
        Self { stride: [stride; 2], ..self }
    }

    /// Sets the padding in both directions.
    pub fn padding(self, padding: usize) -> Self {
        Self { padding: [padding; 2], ..self }
    }

    /// Sets the dilation in both directions.
    pub fn dilation(self, dilation: usize) -> Self {
        Self { dilation: [dilation; 2], ..self }
    }

    /// Its positions down and across an image, if it has any.
    pub fn positions(&self, image: [usize; 2]) -> Option<[usize; 2]> {
        let along = |axis: usize| {
            let extent = self.size[axis].checked_sub(1)?.checked_mul(self.dilation[axis])?;
            let padded = self.padding[axis].checked_mul(2)?.checked_add(image[axis])?;
            let room = padded.checked_sub(extent)?.checked_sub(1)?;
            (self.dilation[axis] > 0 && image[axis] > 0)
                .then_some(room.checked_div(self.stride[axis])? + 1)
        };
        Some([along(0)?, along(1)?])
    }
}

/// Weights in the forms that products read, each made when it is first needed.
#[derive(Debug, Default)]
pub struct PackedWeights<T> {
    packed: OnceLock<Packed<T>>,
    winograd: OnceLock<Packed<T>>,
}

impl<T> PackedWeights<T> {
    /// As a matrix with a column for each output.
    pub fn packed(&self, pack: impl FnOnce() -> Packed<T>) -> &Packed<T> {
        cached(&self.packed, pack)
    }
}

/// Packs outside the lock: a thread that waits for its workers may take up a job that wants it too.
fn cached<T>(place: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    place.get().unwrap_or_else(|| {
        let made = make();
        place.get_or_init(|| made)
    })
}

/// The sizes of one convolution.
#[derive(Clone, Copy, Debug)]
pub struct Convolution {
    images: usize,
    /// Rows, columns and channels.
    input: [usize; 3],
    output: [usize; 3],
    window: Window,
    is_winograd: bool,
    set: InstructionSet,
}

impl Convolution {
    /// For an input of this shape and so many output channels. None if the window does not fit,
    /// there are no channels, or a tensor would be too large for any memory.
    pub fn new(
        [images, rows, columns, channels]: [usize; 4],
        outputs: usize,
        window: Window,
    ) -> Option<Self> {
        let [down, across] =
            window.positions([rows, columns]).filter(|_| channels > 0 && outputs > 0)?;
        let (input, output) = ([rows, columns, channels], [down, across, outputs]);
        let [padded_rows, padded_columns] =
            [0, 1].map(|axis| input[axis] + 2 * window.padding[axis]);
        for shape in [
            [images.max(1), padded_rows, padded_columns, channels],
            [images.max(1), down, across, outputs],
            [window.size[0], window.size[1], channels, outputs],
        ] {
            shape.into_iter().try_fold(size_of::<f32>(), usize::checked_mul)?;
        }
        let set = InstructionSet::current();
        let mut plan = Self { images, input, output, window, is_winograd: false, set };
        plan.is_winograd = plan.supports_winograd() && plan.prefers_winograd();
        Some(plan)
    }

    /// The shape of y.
    pub fn output_shape(&self) -> [usize; 4] {
        [self.images, self.output[0], self.output[1], self.output[2]]
    }

    /// Writes activation(y + bias). `filters` is empty, or has been used with these same weights.
    pub fn forward<T: Float>(
        &self,
        x: &[T],
        (weights, filters): (&[T], &PackedWeights<T>),
        (bias, activation): (Option<&[T]>, Activation),
        y: &mut [T],
    ) {
        if self.is_winograd {
            let fresh = OnceLock::new();
            let place =
                if weights.len() <= MOST_KEPT_FOURFOLD { &filters.winograd } else { &fresh };
            let filters = cached(place, || winograd::filters(self, weights));
            winograd::forward(self, x, filters, (bias, activation), y);
        } else {
            let filters = filters.packed(|| direct::filters(self, weights));
            let start = bias.map_or(Start::Zero, Start::Bias);
            direct::forward(self, x, filters, (start, activation), y);
        }
    }

    /// Writes the gradient at x, from that at y. This is also the transposed convolution.
    pub fn input_gradient<T: Float>(&self, d_y: &[T], weights: &[T], d_x: &mut [T]) {
        let run = if self.is_winograd { winograd::input_gradient } else { direct::input_gradient };
        run(self, d_y, weights, d_x);
    }

    /// Writes the gradient at the weights.
    pub fn weight_gradient<T: Float>(&self, x: &[T], d_y: &[T], d_weights: &mut [T]) {
        let run =
            if self.is_winograd { winograd::weight_gradient } else { direct::weight_gradient };
        run(self, x, d_y, d_weights);
    }
}
