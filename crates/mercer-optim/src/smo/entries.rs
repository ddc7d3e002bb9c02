//! A matrix given one entry at a time.

use mercer_linalg::Real;
use mercer_linalg::threads::par_for_each;

use super::{Columns, Cost, Gram, Storage};

/// Rows in one task.
const TASK_ROWS: usize = 64;

/// The symmetric matrix whose entry (i, j) a function gives.
#[derive(Clone, Debug)]
pub struct Entries<F> {
    order: usize,
    entry: F,
    cost_per_value: f64,
}

impl<F: Fn(usize, usize) -> f64 + Sync> Entries<F> {
    /// For a function that only looks its answer up. It is asked along rows: i stays while j varies.
    pub fn new(order: usize, entry: F) -> Self {
        Self { order, entry, cost_per_value: 64.0 }
    }

    /// For one that computes it, at this [`Cost::per_value`].
    pub fn costing(self, cost_per_value: f64) -> Self {
        Self { cost_per_value, ..self }
    }
}

impl<F: Fn(usize, usize) -> f64 + Sync> Gram<f64> for Entries<F> {
    fn order(&self) -> usize {
        self.order
    }

    fn columns(&self, columns: &[u32]) -> Box<dyn Columns<f64> + '_> {
        Box::new(EntryColumns { entry: &self.entry, columns: columns.to_vec() })
    }

    fn diagonal(&self, point: u32) -> f64 {
        (self.entry)(point as usize, point as usize)
    }

    /// The entries are exact by definition, so only their sums are rounded.
    fn error(&self, point: u32) -> f64 {
        32.0 * f64::ROUNDOFF * self.diagonal(point).abs()
    }

    fn cost(&self) -> Cost {
        Cost { per_value: self.cost_per_value, storage: Storage::None }
    }
}

struct EntryColumns<'a, F> {
    entry: &'a F,
    columns: Vec<u32>,
}

impl<F: Fn(usize, usize) -> f64 + Sync> Columns<f64> for EntryColumns<'_, F> {
    fn block(&self, rows: &[u32], values: &mut [f64], stride: usize) {
        let tasks = values.chunks_mut(TASK_ROWS * stride.max(1)).zip(rows.chunks(TASK_ROWS));
        par_for_each(tasks, |(values, rows)| {
            for (values, &row) in values.chunks_mut(stride.max(1)).zip(rows) {
                for (value, &column) in values.iter_mut().zip(&self.columns) {
                    *value = (self.entry)(row as usize, column as usize);
                }
            }
        });
    }

    fn add_sums(&self, rows: &[u32], weights: &[f64], sums: &mut [f64]) {
        let step = 8 * TASK_ROWS;
        par_for_each(sums.chunks_mut(step).zip(rows.chunks(step)), |(sums, rows)| {
            for (&column, weight) in self.columns.iter().zip(weights) {
                for (sum, &row) in sums.iter_mut().zip(rows) {
                    *sum += weight * (self.entry)(column as usize, row as usize);
                }
            }
        });
    }
}
