//! Cholesky's factor of a positive semi-definite matrix plus a positive diagonal.

use mercer_linalg::simd::vectorized;
use mercer_monitor::{Monitor, Status};

use crate::design::{add, dot, start_of};

/// Rows that are worked on side by side, across the vector lanes.
const PANEL: usize = 16;

/// So many rows take about a millisecond.
const QUICK_ORDER: usize = 256;

/// L, packed by rows, with 1/Lᵢᵢ on the diagonal.
pub(super) struct Cholesky(Vec<f64>);

impl Cholesky {
    /// LLᵀ = `triangle` + `ridge`. A pivot below its ridge is rounding, and is raised. Fails if
    /// the monitor calls a stop.
    pub(super) fn of(
        triangle: Vec<f64>,
        ridge: &[f64],
        monitor: &Monitor<'_>,
    ) -> Result<Self, Status> {
        vectorized(
            #[inline(always)]
            || Self::by_panels(triangle, ridge, monitor),
        )
    }

    #[inline(always)]
    fn by_panels(
        mut triangle: Vec<f64>,
        ridge: &[f64],
        monitor: &Monitor<'_>,
    ) -> Result<Self, Status> {
        let mut panel = vec![[0.0; PANEL]; ridge.len()];
        for first in (0..ridge.len()).step_by(PANEL) {
            if first >= QUICK_ORDER {
                monitor.poll()?;
            }
            let end = ridge.len().min(first + PANEL);
            panel.fill([0.0; PANEL]);
            for (lane, order) in (first..end).enumerate() {
                let row = &triangle[start_of(order)..][..=order];
                panel.iter_mut().zip(row).for_each(|(column, &value)| column[lane] = value);
            }
            for at in 0..end {
                let (row, own_lane) = (&mut triangle[start_of(at)..][..=at], at.checked_sub(first));
                if let Some(lane) = own_lane {
                    row[..at]
                        .iter_mut()
                        .zip(&panel)
                        .for_each(|(value, column)| *value = column[lane]);
                }
                let left = subtract_products(panel[at], &row[..at], &panel);
                if let Some(lane) = own_lane {
                    row[at] = (ridge[at] + left[lane].max(1e-14 * row[at].abs())).sqrt().recip();
                }
                panel[at].iter_mut().zip(left).for_each(|(entry, left)| *entry = left * row[at]);
            }
        }
        Ok(Self(triangle))
    }

    pub(super) fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut solution = right.to_vec();
        let row = |order: usize| &self.0[start_of(order)..][..=order];
        for order in 0..right.len() {
            let row = row(order);
            solution[order] = (solution[order] - dot(&row[..order], &solution)) * row[order];
        }
        for order in (0..right.len()).rev() {
            let row = row(order);
            solution[order] *= row[order];
            add(-solution[order], &row[..order], &mut solution);
        }
        solution
    }
}

#[inline(always)]
fn subtract_products(mut left: [f64; PANEL], row: &[f64], panel: &[[f64; PANEL]]) -> [f64; PANEL] {
    for (value, column) in row.iter().zip(panel) {
        for lane in 0..PANEL {
            left[lane] -= value * column[lane];
        }
    }
    left
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_inverts_matrices_of_less_and_more_than_a_panel() {
        for order in [1, PANEL - 1, PANEL, 2 * PANEL + 3] {
            // min(i, j) is positive semi-definite.
            let triangle = (0..order).flat_map(|row| (0..=row).map(|column| column as f64));
            let wanted: Vec<f64> = (0..order).map(|at| (at as f64).sin()).collect();
            let product =
                |row: usize| (0..order).map(|at| row.min(at) as f64 * wanted[at]).sum::<f64>();
            let right: Vec<f64> = (0..order).map(|row| product(row) + 2.0 * wanted[row]).collect();
            let found = Cholesky::of(triangle.collect(), &vec![2.0; order], &Monitor::default())
                .unwrap()
                .solve(&right);
            assert!(found.iter().zip(&wanted).all(|(a, b)| (a - b).abs() < 1e-11));
        }
    }
}
