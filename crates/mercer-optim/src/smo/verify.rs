//! Making the gradient true in `f64` wherever the certificate depends on it.
//!
//! The objective depends on every variable that is not 0. The violation, the multiplier and the
//! duality gap depend on a variable at 0 only if its gradient, moved by its whole error bound, could
//! reach the extremes. Those are recomputed from nothing; the rest are proven not to matter.

use mercer_linalg::simd::{dot, vectorized};
use mercer_monitor::{Monitor, Status};
use rayon::prelude::*;

use super::Gram;
use super::gram::product;
use super::variables::Variables;

/// A gradient counts as true while its error bound is within this factor of a fresh computation's.
const DRIFT: f64 = 16.0;
/// The rows and columns of one tile of a symmetric product.
const TILE: (usize, usize) = (96, 128);

/// What has to be true.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    /// The objective, and with it the whole certificate.
    Objective,
    /// Only the violation and the multiplier, so a variable on any bound may be proven clear.
    Violation,
}

/// Fails if the monitor leaves no time to finish.
pub(super) fn verify(
    gram: &dyn Gram<f64>,
    variables: &mut Variables,
    need: Need,
    monitor: &Monitor<'_>,
) -> Result<(), Status> {
    variables.use_matrix(gram);
    variables.snap_to_bounds();
    let (support, beta) = variables.support();
    let points = variables.points_of(&support);
    let (mass, shared) = variables.error_terms(&support, &beta);
    let fresh_error =
        |variables: &Variables, index: usize| variables.unit_error[index] * mass + shared;
    let is_true = |variables: &Variables, index| {
        variables.error[index] <= DRIFT * fresh_error(variables, index)
    };
    let record = |variables: &mut Variables, indices: &[usize], sums: Vec<f64>| {
        for (&index, sum) in indices.iter().zip(sums) {
            variables.gradient[index] = sum + variables.linear[index];
            variables.error[index] = fresh_error(variables, index);
        }
    };
    if !(mass + shared).is_finite() {
        variables.gradient.fill(f64::NAN);
        return Ok(());
    }

    if gram.cost().has_cheap_sums() {
        // Sums through the factor are cheap, and round far less than the blocks that descent used.
        variables.error.fill(f64::INFINITY);
    }
    // Where most are free, the symmetric product of them all is the cheaper.
    let free = || support.iter().filter(|&&index| variables.is_free(index)).count();
    let is_stale = !support.iter().all(|&index| is_true(variables, index));
    if is_stale && (need == Need::Objective || 2 * free() > support.len()) {
        record(variables, &support, symmetric_product(gram, &points, &beta, monitor)?);
    }
    loop {
        variables.balance_sides(variables.len());
        let extremes = variables.extremes(variables.len());
        let (floor, ceiling) =
            (extremes.lowest.min(extremes.highest), extremes.lowest.max(extremes.highest));
        let derivatives = variables.derivatives(variables.len()).zip(&variables.error);
        let is_clear = derivatives
            .map(|((above, below), error)| above - error > ceiling && below + error < floor);
        let is_doubtful = |(index, is_clear): (usize, bool)| {
            (!is_clear && !is_true(variables, index)).then_some(index)
        };
        let doubtful: Vec<usize> = is_clear.enumerate().filter_map(is_doubtful).collect();
        if doubtful.is_empty() {
            return Ok(());
        }
        let rows = variables.points_of(&doubtful);
        let sums = product(gram, &rows, &points, &beta, || monitor.may_measure())?;
        record(variables, &doubtful, sums);
    }
}

/// K(points, points)·weights, from the lower triangle: a tile serves its rows and its columns.
fn symmetric_product(
    gram: &dyn Gram<f64>,
    points: &[u32],
    weights: &[f64],
    monitor: &Monitor<'_>,
) -> Result<Vec<f64>, Status> {
    if gram.cost().has_cheap_sums() {
        return product(gram, points, points, weights, || monitor.may_measure());
    }
    let (height, width) = TILE;
    let mut sums = vec![0.0; points.len()];
    for start in (0..points.len()).step_by(width) {
        let end = points.len().min(start + width);
        let (columns, column_weights) = (gram.columns(&points[start..end]), &weights[start..end]);
        let (column_sums, row_sums) = sums[start..].split_at_mut(end - start);
        let tiles = row_sums.par_chunks_mut(height).zip(points[end..].par_chunks(height));
        let tiles = tiles.zip(weights[end..].par_chunks(height));
        let (_, parts) = rayon::join(
            || columns.add_sums(&points[start..end], column_weights, column_sums),
            || {
                let parts = tiles.map_init(Vec::new, |tile, ((row_sums, rows), row_weights)| {
                    monitor.may_measure()?;
                    tile.resize(rows.len() * width, 0.0);
                    columns.block(rows, tile, width);
                    Ok(both_ways(tile, column_weights, row_weights, row_sums))
                });
                parts.collect::<Result<Vec<_>, Status>>()
            },
        );
        for part in parts? {
            column_sums.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
        }
    }
    Ok(sums)
}

/// Adds tile·`column_weights` to `row_sums`, and returns tileᵀ·`row_weights`.
fn both_ways(
    tile: &[f64],
    column_weights: &[f64],
    row_weights: &[f64],
    row_sums: &mut [f64],
) -> [f64; TILE.1] {
    vectorized(
        #[inline(always)]
        || {
            let mut column_sums = [0.0; TILE.1];
            for ((row, weight), row_sum) in
                tile.as_chunks::<{ TILE.1 }>().0.iter().zip(row_weights).zip(row_sums)
            {
                *row_sum += dot(row, column_weights);
                for (sum, value) in column_sums.iter_mut().zip(row) {
                    *sum += weight * value;
                }
            }
            column_sums
        },
    )
}
