//! XᵀDX as an explicit matrix, for data with few columns.

use std::sync::OnceLock;

use mercer_linalg::cholesky::start_of;
use mercer_monitor::{Monitor, Status};

use super::run::ROW_WORK;
use crate::design::{Packed, add};
use crate::workers::Workers;

/// Costing up to this many products with the Hessian, it counts as cheap.
const CHEAP: usize = 30;
/// Up to this width, it is always formed.
const NARROW: usize = 64;
/// Beyond this width, the matrix is never formed.
const WIDEST: usize = 4096;
/// A row is counted again once its curvature has changed by this fraction. The matrix is then within
/// that fraction of the Hessian in every direction.
const DRIFT: f64 = 0.2;

/// Multiply-adds between two polls of the monitor, at most.
const WORK_PER_POLL: usize = 1 << 24;

pub(super) struct Gram {
    /// The lower triangle, packed by rows.
    pub(super) triangle: Vec<f64>,
    /// The curvature with which each row is in it.
    counted: Vec<f64>,
    /// A change in curvature that is ignored, as a fraction of the mean.
    floor_fraction: f64,
}

impl Gram {
    /// Whether forming it from `used` rows, and factorising it, is quicker than so many products
    /// with the Hessian.
    pub(super) fn beats(products: usize, rows: &Packed, used: impl Iterator<Item = usize>) -> bool {
        let (mut squares, mut sweep) = (0.0, 2.0 * rows.width() as f64);
        for len in used.map(|row| rows.get(row).len() as f64) {
            (squares, sweep) = (squares + len * len, sweep + len + ROW_WORK as f64);
        }
        // Measured, in the time of one entry of a sweep.
        let forming = squares * if rows.is_dense() { 0.5 } else { 0.9 };
        let factorising = (rows.width() as f64).powi(3) / 12.0;
        rows.width() <= NARROW || forming + factorising <= 2.0 * sweep * products as f64
    }

    /// Whether Newton's method can afford it at every step.
    pub(super) fn is_cheap(rows: &Packed) -> bool {
        rows.width() <= WIDEST && Self::beats(CHEAP, rows, 0..rows.len())
    }

    /// Whether every thread can hold one, with its factor and an update.
    pub(super) fn fits(rows: &Packed, memory: usize) -> bool {
        let share = memory / rayon::current_num_threads();
        rows.width() <= WIDEST && 3 * size_of::<f64>() * start_of(rows.width()) <= share
    }

    pub(super) fn new(rows: &Packed) -> Self {
        let triangle = vec![0.0; start_of(rows.width())];
        Self { triangle, counted: vec![0.0; rows.len()], floor_fraction: 1.0 }
    }

    pub(super) fn get(&self, row: usize, column: usize) -> f64 {
        self.triangle[start_of(row.max(column)) + row.min(column)]
    }

    /// Adds the rows whose curvature has changed, or starts afresh if that is less work. Fails if the
    /// monitor calls a stop.
    pub(super) fn update(
        &mut self,
        rows: &Packed,
        curvatures: &[f64],
        workers: Workers,
        monitor: &Monitor<'_>,
    ) -> Result<(), Status> {
        // At first, small changes do not count either. Long rows soon have little but those.
        self.floor_fraction /= 2.0;
        let floor = self.floor_fraction * curvatures.iter().sum::<f64>() / rows.len() as f64;
        let changed = |counted: &[f64]| -> Vec<usize> {
            let has_drifted = |&row: &usize| {
                let floor = if counted[row] > 0.0 { floor } else { 0.0 };
                (curvatures[row] - counted[row]).abs() > DRIFT * curvatures[row] + floor
            };
            rows.indices().filter(has_drifted).collect()
        };
        let mut stale = changed(&self.counted);
        if stale.len() > curvatures.iter().filter(|&&curvature| curvature > 0.0).count() {
            self.triangle.fill(0.0);
            self.counted.fill(0.0);
            stale = changed(&self.counted);
        }
        let workers = if stale.len() < 4 * rows.width() { Workers::SERIAL } else { workers };
        let mask = (WORK_PER_POLL / self.triangle.len().max(1)).next_power_of_two() - 1;
        let stop = OnceLock::new();
        let change = workers.accumulate(stale.len(), self.triangle.len(), |index, sum| {
            if stop.get().is_some() {
                return;
            } else if index & mask == mask
                && let Err(status) = monitor.poll()
            {
                stop.get_or_init(|| status);
            }
            let row = stale[index];
            rows.get(row).add_square_to(curvatures[row] - self.counted[row], sum);
        });
        stop.into_inner().map_or(Ok(()), Err)?;
        add(1.0, &change, &mut self.triangle);
        stale.iter().for_each(|&row| self.counted[row] = curvatures[row]);
        Ok(())
    }
}
