//! Convolution as the product of the matrix of patches with the filters. That matrix is only a
//! pattern of offsets into the padded images.

use super::Convolution;
use crate::network::{Activation, Axis, Buffer, Float, Grid, Packed, Product, Start};
use crate::simd::MAX_LANES;
use crate::threads::{job_size, share};

/// The distances in a padded image from one image, row and pixel to the next.
fn steps(Convolution { input: [rows, columns, channels], window, .. }: &Convolution) -> [usize; 3] {
    let row = (columns + 2 * window.padding[1]) * channels;
    [(rows + 2 * window.padding[0]) * row, row, *channels]
}

/// Where the patch of each output pixel starts.
fn corners(it: &Convolution, images: usize) -> Axis {
    let ([image, row, pixel], [down, across]) = (steps(it), it.window.stride);
    Axis::nested([
        (images, image),
        (it.output[0], down.saturating_mul(row)),
        (it.output[1], across.saturating_mul(pixel)),
    ])
}

fn patches<'a, T>(it: &Convolution, padded: &'a [T]) -> Grid<'a, T> {
    let ([_, row, pixel], [down, across], size) = (steps(it), it.window.dilation, it.window.size);
    let patch = Axis::nested([
        (size[0], down.saturating_mul(row)),
        (size[1], across.saturating_mul(pixel)),
        (pixel, 1),
    ]);
    Grid::new(padded, corners(it, it.images), patch)
}

/// The rows of one image, in a padded one.
fn inside<'a, T>(it: &Convolution, padded: &'a mut [T]) -> impl Iterator<Item = &'a mut [T]> {
    let ([_, row, pixel], [top, left], [rows, columns, _]) =
        (steps(it), it.window.padding, it.input);
    padded
        .chunks_mut(row)
        .skip(top)
        .take(rows)
        .map(move |row| &mut row[left * pixel..][..columns * pixel])
}

fn pad<T: Float>(it: &Convolution, x: &[T]) -> Option<Buffer<T>> {
    if it.window.padding == [0; 2] {
        return None;
    }
    let ([image, ..], row) = (steps(it), it.input[1] * it.input[2]);
    let (mut padded, group) = (Buffer::stale(it.images * image), job_size(it.images, image / 4));
    share(
        padded.chunks_mut(group * image).zip(x.chunks(group * it.input[0] * row)),
        |(padded, x)| {
            let mut rows = x.chunks(row);
            for padded in padded.chunks_mut(image) {
                padded.fill(T::ZERO);
                inside(it, padded).zip(&mut rows).for_each(|(to, from)| to.copy_from_slice(from));
            }
        },
    );
    Some(padded)
}

pub(super) fn filters<T: Float>(it: &Convolution, weights: &[T]) -> Packed<T> {
    Packed::on(it.set, Grid::matrix(weights, weights.len() / it.output[2], it.output[2]))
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
    Product::new(patches, filters).start(start).then(activation).share(y, it.output[2]);
}

pub(super) fn weight_gradient<T: Float>(
    it: &Convolution,
    x: &[T],
    at_y: &[T],
    at_weights: &mut [T],
) {
    let (padded, outputs) = (pad(it, x), it.output[2]);
    let patches = patches(it, padded.as_deref().unwrap_or(x));
    let at_y = Grid::matrix(at_y, at_y.len() / outputs, outputs);
    Product::new(patches.transposed(), at_y).on(it.set).share(at_weights, outputs);
}

/// Each output pixel adds its gradient, times the filters, to its patch. A stride wastes nothing.
pub(super) fn input_gradient<T: Float>(
    it: &Convolution,
    at_y: &[T],
    weights: &[T],
    at_x: &mut [T],
) {
    let ([image, row, pixel], [down, across], size) =
        (steps(it), it.window.dilation, it.window.size);
    let (outputs, pixels) = (it.output[2], it.output[0] * it.output[1]);
    // A run is as much of a patch as lies together in memory.
    let taps = if across == 1 { size[1] } else { 1 };
    let run = |(number, weights): (usize, &[T])| {
        let (u, v) = (number * taps / size[1], number * taps % size[1]);
        let filters = Grid::matrix(weights, taps * pixel, outputs).transposed();
        (u * down * row + v * across * pixel, Packed::on(it.set, filters))
    };
    let runs: Vec<_> = weights.chunks(taps * pixel * outputs).enumerate().map(run).collect();
    let jobs = (it.images * pixels).div_ceil(512).next_multiple_of(rayon::current_num_threads());
    let (group, line) = (it.images.div_ceil(jobs.max(1)).max(1), it.input[1] * pixel);
    let groups =
        at_x.chunks_mut(group * it.input[0] * line).zip(at_y.chunks(group * pixels * outputs));
    share(groups, |(at_x, at_y)| {
        let images = at_y.len() / (pixels * outputs);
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
        let at_y = Grid::new(at_y, rows, Axis::even(outputs, 1));
        let scatter = |sums: &mut [T]| {
            sums.fill(T::ZERO);
            for (offset, filters) in &runs {
                Product::new(at_y, filters).start(Start::Keep).write(&mut sums[*offset..], corners);
            }
        };
        if it.window.padding == [0; 2] {
            return scatter(at_x);
        }
        let mut padded = Buffer::stale(images * image);
        scatter(&mut padded);
        let rows = padded.chunks_mut(image).flat_map(|padded| inside(it, padded));
        at_x.chunks_mut(line).zip(rows).for_each(|(to, from)| to.copy_from_slice(from));
    });
}
