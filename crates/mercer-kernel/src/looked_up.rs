//! The RBF kernel's matrix, from a table of distances.

use std::f64::consts::LOG2_E;

use mercer_linalg::Real;
use mercer_linalg::simd::{InstructionSet, MAX_LANES, Simd, Task, Vector};
use mercer_linalg::threads::par_for_each;
use mercer_optim::smo::{Columns, Cost, Gram, Storage};

use crate::Distances;

/// Values that go through the exponential together.
const BATCH: usize = 4 * MAX_LANES;
/// Values that make a task worth handing to another thread.
const TASK_VALUES: usize = 1 << 16;
/// Of the exponent and in `exp2`, and of a sum in `f64`.
const ROUNDINGS: (f64, f64) = (4.0, 32.0);

#[derive(Clone, Copy)]
pub(crate) struct LookedUp<'a> {
    pub(crate) distances: &'a Distances,
    pub(crate) gamma: f64,
}

impl LookedUp<'_> {
    fn places(&self, rows: &[u32]) -> Vec<u32> {
        rows.iter().map(|&row| self.distances.places[row as usize]).collect()
    }

    /// Writes the values of `row` against those at `places`.
    fn fill<T: Real>(&self, row: u32, places: &[u32], values: &mut [T]) {
        let (distances, slope) = (self.distances.of_row(row), -self.gamma * LOG2_E);
        InstructionSet::current().run(Fill { distances, slope, places, values });
    }
}

struct Fill<'a, T> {
    distances: &'a [f64],
    slope: f64,
    places: &'a [u32],
    values: &'a mut [T],
}

impl<T: Real> Task for Fill<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let mut batch = [T::default(); BATCH];
        for (places, values) in self.places.chunks(BATCH).zip(self.values.chunks_mut(BATCH)) {
            for (exponent, &place) in batch.iter_mut().zip(places) {
                *exponent = T::from_f64(self.slope * self.distances[place as usize]);
            }
            for lanes in batch.chunks_exact_mut(Vector::<S, T, 4>::LANES) {
                Vector::<S, T, 4>::load(simd, lanes).exp2().store(lanes);
            }
            values.copy_from_slice(&batch[..values.len()]);
        }
    }
}

impl<T: Real> Gram<T> for LookedUp<'_> {
    fn order(&self) -> usize {
        self.distances.places.len()
    }

    fn columns(&self, columns: &[u32]) -> Box<dyn Columns<T> + '_> {
        let places = self.places(columns);
        Box::new(LookedUpColumns { matrix: *self, columns: columns.to_vec(), places })
    }

    fn diagonal(&self, _: u32) -> f64 {
        1.0
    }

    /// exp(−a) changes by less than a does.
    fn error(&self, point: u32) -> f64 {
        let rounding = ROUNDINGS.0 * T::ROUNDOFF + ROUNDINGS.1 * f64::ROUNDOFF;
        self.gamma * self.distances.errors[point as usize] + rounding
    }

    fn cost(&self) -> Cost {
        Cost { per_value: 64.0, storage: Storage::None }
    }
}

struct LookedUpColumns<'a> {
    matrix: LookedUp<'a>,
    columns: Vec<u32>,
    places: Vec<u32>,
}

impl<T: Real> Columns<T> for LookedUpColumns<'_> {
    fn block(&self, rows: &[u32], values: &mut [T], stride: usize) {
        let (stride, step) = (stride.max(1), TASK_VALUES / stride.max(1) + 1);
        par_for_each(values.chunks_mut(step * stride).zip(rows.chunks(step)), |(values, rows)| {
            for (values, &row) in values.chunks_mut(stride).zip(rows) {
                self.matrix.fill(row, &self.places, &mut values[..self.places.len()]);
            }
        });
    }

    /// The table is symmetric, so each column is read as a row.
    fn add_sums(&self, rows: &[u32], weights: &[f64], sums: &mut [f64]) {
        let step = (TASK_VALUES / self.columns.len().max(1)).max(1024);
        par_for_each(sums.chunks_mut(step).zip(rows.chunks(step)), |(sums, rows)| {
            let (places, mut values) = (self.matrix.places(rows), vec![T::default(); rows.len()]);
            for (&column, weight) in self.columns.iter().zip(weights) {
                self.matrix.fill(column, &places, &mut values);
                sums.iter_mut()
                    .zip(&values)
                    .for_each(|(sum, &value)| *sum += weight * value.into());
            }
        });
    }
}
