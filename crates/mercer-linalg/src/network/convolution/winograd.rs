//! 3×3 convolution with a quarter of the multiplications (Lavin and Gray 2016). Each 4×4 tile of
//! the output comes from a 6×6 tile d of the input:
//!
//! ```text
//! y = Aᵀ [ Σ over channels (G w Gᵀ) ⊙ (Bᵀ d B) ] A
//! ```
//!
//! Over many tiles, each of the 36 sums is a matrix product. So is each of the weights' gradient,
//! Gᵀ [ Σ over tiles (Bᵀ d B) ⊙ (A ∂y Aᵀ) ] G.

use std::array::from_fn;
use std::ops::Range;

use super::transforms::{Filter, Input, Output, Transform, transform};
use super::{Convolution, Window};
use crate::network::{Activation, Axis, Buffer, Float, Gemm, Packed, Rhs, Start, StridedView};
use crate::simd::MAX_LANES;
use crate::threads::{job_size, par_for_each};

const POINTS: usize = 36;

impl Convolution {
    pub(super) fn supports_winograd(&self) -> bool {
        let Window { size, stride, padding, dilation } = self.window;
        (size, stride, dilation) == ([3; 2], [1; 2], [1; 2])
            && padding.iter().all(|&padding| padding <= 2)
            && [self.input[2], self.output[2]].iter().all(|channels| channels % MAX_LANES == 0)
    }

    /// The transformed filters are four times the size, so there must be tiles enough to use them.
    pub(super) fn prefers_winograd(&self) -> bool {
        let is_mostly_inside =
            2 * self.images * self.output[0] * self.output[1] > 16 * self.tiles();
        is_mostly_inside && 16 * self.tiles() >= self.input[2].max(self.output[2])
    }

    /// Tiles down and across one image.
    fn tiling(&self) -> [usize; 2] {
        [self.output[0].div_ceil(4), self.output[1].div_ceil(4)]
    }

    fn tiles(&self) -> usize {
        self.images * self.tiling()[0] * self.tiling()[1]
    }

    /// A tile's image, and the row and column of its first output.
    fn locate(&self, tile: usize) -> [usize; 3] {
        let [down, across] = self.tiling();
        [tile / across / down, tile / across % down * 4, tile % across * 4]
    }
}

/// The distance between transformed tiles. The gap keeps them out of each other's cache sets.
fn pitch(channels: usize) -> usize {
    POINTS * channels + MAX_LANES
}

/// One of the 36 points of each transformed tile, as a matrix with a row for each tile.
fn at_point<T>(tiles: &[T], point: usize, count: usize, channels: usize) -> StridedView<'_, T> {
    StridedView::strided(&tiles[point * channels..], count, channels, pitch(channels))
}

/// Transforms `tiles` of some images, each reaching `margin` before its first output.
fn transform_tiles<M: Transform<SIZE, 6>, T: Float, const SIZE: usize>(
    it: &Convolution,
    (images, [rows, columns, channels]): (&[T], [usize; 3]),
    margin: [usize; 2],
    tiles: Range<usize>,
    out: &mut [T],
) {
    let zeros = Buffer::zeros(channels);
    for (tile, out) in tiles.zip(out.chunks_mut(pitch(channels))) {
        let [image, top, left] = it.locate(tile);
        let entry = |i: usize, j: usize| {
            let (row, column) =
                ((top + i).wrapping_sub(margin[0]), (left + j).wrapping_sub(margin[1]));
            if row < rows && column < columns {
                &images[((image * rows + row) * columns + column) * channels..]
            } else {
                &zeros[..]
            }
        };
        let (entries, steps) = (from_fn(|i| from_fn(|j| entry(i, j))), [6 * channels, channels]);
        transform::<M, T, SIZE, 6>(it.set, entries, 0..channels, out, steps, [6; 2]);
    }
}

/// The 36 matrices, one under another.
pub(super) fn filters<T: Float>(it: &Convolution, weights: &[T]) -> Packed<T> {
    let (inputs, outputs) = (it.input[2], it.output[2]);
    Packed::build(it.set, POINTS * inputs, outputs, |columns, span, strip| {
        if columns.len() < span {
            strip.fill(T::ZERO);
        }
        for input in 0..inputs {
            let entries =
                from_fn(|u| from_fn(|v| &weights[((3 * u + v) * inputs + input) * outputs..]));
            let (out, steps) = (&mut strip[input * span..], [6 * inputs * span, inputs * span]);
            transform::<Filter, T, 3, 6>(it.set, entries, columns.clone(), out, steps, [6; 2]);
        }
    })
}

pub(super) fn forward<T: Float>(
    it: &Convolution,
    x: &[T],
    filters: &Packed<T>,
    (bias, activation): (Option<&[T]>, Activation),
    mut y: &mut [T],
) {
    let ([down, across], [rows, columns, outputs], inputs) = (it.tiling(), it.output, it.input[2]);
    // A job is some bands of tiles: few enough to stay in the cache, yet enough to repay reading
    // the filters.
    let wanted = (inputs.max(outputs) / 2).clamp(48, 96);
    let jobs = (it.tiles() / wanted).max(1).next_multiple_of(rayon::current_num_threads());
    let (bands, band_start) =
        (it.images * down, |band: usize| band / down * rows + band % down * 4);
    let (size, images, padding) = (bands.div_ceil(jobs).max(1), (x, it.input), it.window.padding);
    let jobs = (0..bands).step_by(size).map(|first| {
        let last = bands.min(first + size);
        let part = y.split_off_mut(..(band_start(last) - band_start(first)) * columns * outputs);
        (first * across..last * across, band_start(first), part.unwrap_or_default())
    });
    par_for_each(jobs, |(tiles, first_row, y)| {
        let count = tiles.len();
        let [mut before, mut after] =
            [inputs, outputs].map(|channels| Buffer::stale(size * across * pitch(channels)));
        transform_tiles::<Input, T, 6>(it, images, padding, tiles.clone(), &mut before);
        for point in 0..POINTS {
            // A's column for the point (1, 1) is all ones, so a bias there reaches every output.
            let start = bias.filter(|_| point == 7).map_or(Start::Zero, Start::Bias);
            let tiles = at_point(&before, point, count, inputs);
            Gemm::new(tiles, Rhs::Packed(filters, point * inputs))
                .start(start)
                .write(&mut after[point * outputs..], Axis::even(count, pitch(outputs)));
        }
        for (tile, sums) in tiles.zip(after.chunks(pitch(outputs))) {
            let [image, top, left] = it.locate(tile);
            let entries = from_fn(|i| from_fn(|j| &sums[(6 * i + j) * outputs..]));
            let out = &mut y[((image * rows + top - first_row) * columns + left) * outputs..];
            let (steps, kept) =
                ([columns * outputs, outputs], [4.min(rows - top), 4.min(columns - left)]);
            transform::<Output, T, 6, 4>(it.set, entries, 0..outputs, out, steps, kept);
        }
        it.set.run(
            #[inline(always)]
            || activation.apply(y),
        );
    });
}

/// The convolution of the output's gradient with the filters flipped.
pub(super) fn input_gradient<T: Float>(it: &Convolution, d_y: &[T], weights: &[T], d_x: &mut [T]) {
    let (inputs, outputs) = (it.input[2], it.output[2]);
    let mut flipped = Buffer::stale(weights.len());
    let taps = flipped.chunks_mut(inputs * outputs).zip(weights.chunks(inputs * outputs).rev());
    par_for_each(taps, |(to, from)| {
        for (first, from) in (0..).step_by(MAX_LANES).zip(from.chunks(MAX_LANES * outputs)) {
            for (output, to) in to.chunks_mut(inputs).enumerate() {
                let to = to[first..first + MAX_LANES].iter_mut().enumerate();
                to.for_each(|(input, to)| *to = from[input * outputs + output]);
            }
        }
    });
    let window = Window { padding: it.window.padding.map(|padding| 2 - padding), ..it.window };
    let back = Convolution { input: it.output, output: it.input, window, ..*it };
    forward(&back, d_y, &filters(&back, &flipped), (None, Activation::Identity), d_x);
}

pub(super) fn weight_gradient<T: Float>(it: &Convolution, x: &[T], d_y: &[T], d_weights: &mut [T]) {
    let (inputs, outputs, padding) = (it.input[2], it.output[2], it.window.padding);
    let size = it.tiles().div_ceil(it.tiles().div_ceil(256).max(1)).max(1);
    let [mut left, mut right] =
        [inputs, outputs].map(|channels| Buffer::stale(size * pitch(channels)));
    let mut sums = Buffer::stale(POINTS * inputs * outputs);
    for first in (0..it.tiles()).step_by(size) {
        let count = size.min(it.tiles() - first);
        let part = job_size(count, POINTS * (inputs + outputs));
        let parts =
            left.chunks_mut(part * pitch(inputs)).zip(right.chunks_mut(part * pitch(outputs)));
        par_for_each((first..first + count).step_by(part).zip(parts), |(start, (left, right))| {
            let tiles = start..(start + part).min(first + count);
            transform_tiles::<Input, T, 6>(it, (x, it.input), padding, tiles.clone(), left);
            transform_tiles::<Output, T, 4>(it, (d_y, it.output), [0; 2], tiles, right);
        });
        par_for_each(sums.chunks_mut(inputs * outputs).enumerate(), |(point, sums)| {
            let left = at_point(&left, point, count, inputs).transposed();
            let product = Gemm::new(left, at_point(&right, point, count, outputs)).on(it.set);
            let start = if first == 0 { Start::Zero } else { Start::Keep };
            product.start(start).write(sums, Axis::even(inputs, outputs));
        });
    }
    let plane = inputs * outputs;
    let entries = from_fn(|i| from_fn(|j| &sums[(6 * i + j) * plane..]));
    transform::<Filter, T, 6, 3>(it.set, entries, 0..plane, d_weights, [3 * plane, plane], [3; 2]);
}
