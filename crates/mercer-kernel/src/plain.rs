//! The kernel matrix one value at a time, for kernels that have no fused form.

use mercer_linalg::Real;
use mercer_optim::smo::{Cost, Gram};
use rayon::prelude::*;

/// Rows in one task.
const TASK_ROWS: usize = 64;

pub(crate) struct Plain<F> {
    pub(crate) order: usize,
    /// K(i, j). Where it reads a table, it reads along row i.
    pub(crate) value: F,
    pub(crate) cost_per_value: f64,
}

impl<F: Fn(usize, usize) -> f64 + Sync> Gram<f64> for Plain<F> {
    fn order(&self) -> usize {
        self.order
    }

    fn block(&self, rows: &[u32], columns: &[u32], values: &mut [f64], stride: usize) {
        values.par_chunks_mut(stride.max(1)).zip(rows).with_min_len(TASK_ROWS).for_each(
            |(values, &row)| {
                for (value, &column) in values.iter_mut().zip(columns) {
                    *value = (self.value)(row as usize, column as usize);
                }
            },
        );
    }

    fn add_sums(&self, rows: &[u32], columns: &[u32], weights: &[f64], sums: &mut [f64]) {
        let step = 8 * TASK_ROWS;
        sums.par_chunks_mut(step).zip(rows.par_chunks(step)).for_each(|(sums, rows)| {
            for (&column, weight) in columns.iter().zip(weights) {
                for (sum, &row) in sums.iter_mut().zip(rows) {
                    *sum += weight * (self.value)(column as usize, row as usize);
                }
            }
        });
    }

    /// The values are the kernel by definition, so only their sums are rounded.
    fn error(&self, point: u32) -> f64 {
        32.0 * f64::ROUNDOFF * (self.value)(point as usize, point as usize).abs()
    }

    fn cost(&self) -> Cost {
        Cost { per_value: self.cost_per_value, is_factored: false }
    }
}
