//! Convolution as the product of the matrix of patches with the filters. That matrix, im2col, is
//! only a strided view of the padded images.

use super::Convolution;
use crate::network::{Activation, Axis, Buffer, Float, Gemm, Packed, Start, StridedView};
use crate::simd::MAX_LANES;
use crate::threads::{job_size, par_for_each};

/// The distances in a padded image from one image, row and pixel to the next.
fn steps(Convolution { input: [rows, columns, channels], window, .. }: &Convolution) -> [usize; 3] {
    let row = (columns + 2 * window.padding[1]) * channels;
    [(rows + 2 * window.padding[0]) * row, row, *channels]
}

/// Where the patch of each output pixel starts.
fn corners(it: &Convolution, images: usize) -> Axis {
    let ([image, row, pixel], [down, across]) = (steps(it), it.window.stride);
    let (down, across) = (down.saturating_mul(row), across.saturating_mul(pixel));
    Axis::nested([(images, image), (it.output[0], down), (it.output[1], across)])
}

fn patches<'a, T>(it: &Convolution, padded: &'a [T]) -> StridedView<'a, T> {
    let ([_, row, pixel], [down, across], size) = (steps(it), it.window.dilation, it.window.size);
    let (down, across) = (down.saturating_mul(row), across.saturating_mul(pixel));
    let patch = Axis::nested([(size[0], down), (size[1], across), (pixel, 1)]);
    StridedView::new(padded, corners(it, it.images), patch)
}

/// The rows of one image, in a padded one.
fn inside<'a, T>(it: &Convolution, padded: &'a mut [T]) -> impl Iterator<Item = &'a mut [T]> {
    let ([_, row, pixel], [top, left], [rows, columns, _]) =
        (steps(it), it.window.padding, it.input);
    let rows = padded.chunks_mut(row).skip(top).take(rows);
    rows.map(move |row| &mut row[left * pixel..][..columns * pixel])
}

fn pad<T: Float>(it: &Convolution, x: &[T]) -> Option<Buffer<T>> {
    if it.window.padding == [0; 2] {
        return None;
    }
    let ([image, ..], row) = (steps(it), it.input[1] * it.input[2]);
    let (mut padded, group) = (Buffer::stale(it.images * image), job_size(it.images, image / 4));
    let jobs = padded.chunks_mut(group * image).zip(x.chunks(group * it.input[0] * row));
    par_for_each(jobs, |(padded, x)| {
        let mut rows = x.chunks(row);
        for padded in padded.chunks_mut(image) {
            padded.fill(T::ZERO);
            inside(it, padded).zip(&mut rows).for_each(|(to, from)| to.copy_from_slice(from));
        }
    });
    Some(padded)
}

pub(super) fn filters<T: Float>(it: &Convolution, weights: &[T]) -> Packed<T> {
    Packed::on(it.set, StridedView::matrix(weights, weights.len() / it.output[2], it.output[2]))
}

pub(super) fn forward<T: Float>(
    it: &Convolution,
    x: &[T],
    filters: &Packed<T>,
    (start, activation): (Start<'_, T>, Activation),
    y: &mut [T],
) {
    let padded = pad(it, x);
    let patches = patches(it, padded.as_deref().unwrap_or(x));
    Gemm::new(patches, filters).start(start).then(activation).par_write(y, it.output[2]);
}

pub(super) fn weight_gradient<T: Float>(it: &Convolution, x: &[T], d_y: &[T], d_weights: &mut [T]) {
    let (padded, outputs) = (pad(it, x), it.output[2]);
    let patches = patches(it, padded.as_deref().unwrap_or(x));
    let d_y = StridedView::matrix(d_y, d_y.len() / outputs, outputs);
    Gemm::new(patches.transposed(), d_y).on(it.set).par_write(d_weights, outputs);
}

/// Each output pixel adds its gradient, times the filters, to its patch. A stride wastes nothing.
pub(super) fn input_gradient<T: Float>(it: &Convolution, d_y: &[T], weights: &[T], d_x: &mut [T]) {
    let ([image, row, pixel], [down, across], size) =
        (steps(it), it.window.dilation, it.window.size);
    let (outputs, pixels) = (it.output[2], it.output[0] * it.output[1]);
    // A run is as much of a patch as lies together in memory.
    let taps = if across == 1 { size[1] } else { 1 };
    let run = |(number, weights): (usize, &[T])| {
        let (u, v) = (number * taps / size[1], number * taps % size[1]);
        let filters = StridedView::matrix(weights, taps * pixel, outputs).transposed();
        (u * down * row + v * across * pixel, Packed::on(it.set, filters))
    };
    let runs: Vec<_> = weights.chunks(taps * pixel * outputs).enumerate().map(run).collect();
    let jobs = (it.images * pixels).div_ceil(512).next_multiple_of(rayon::current_num_threads());
    let (group, line) = (it.images.div_ceil(jobs.max(1)).max(1), it.input[1] * pixel);
    let groups =
        d_x.chunks_mut(group * it.input[0] * line).zip(d_y.chunks(group * pixels * outputs));
    par_for_each(groups, |(d_x, d_y)| {
        let images = d_y.len() / (pixels * outputs);
        let mut rows = Axis::nested([
            (images, pixels * outputs),
            (it.output[0], it.output[1] * outputs),
            (it.output[1], outputs),
        ]);
        let mut corners = corners(it, images);
        // Neighbouring patches overlap, and a load that straddles two recent stores has to wait.
        if pixel % MAX_LANES != 0 {
            (rows, corners) = (rows.inner_swapped(), corners.inner_swapped());
        }
        let d_y = StridedView::new(d_y, rows, Axis::even(outputs, 1));
        let scatter = |sums: &mut [T]| {
            sums.fill(T::ZERO);
            for (offset, filters) in &runs {
                Gemm::new(d_y, filters).start(Start::Keep).write(&mut sums[*offset..], corners);
            }
        };
        if it.window.padding == [0; 2] {
            return scatter(d_x);
        }
        let mut padded = Buffer::stale(images * image);
        scatter(&mut padded);
        let rows = padded.chunks_mut(image).flat_map(|padded| inside(it, padded));
        d_x.chunks_mut(line).zip(rows).for_each(|(to, from)| to.copy_from_slice(from));
    });
}
