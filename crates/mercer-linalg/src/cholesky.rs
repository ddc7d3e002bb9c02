//! Cholesky's factorisation A = LLᵀ, for crates that do not compile faer.
//!
//! A symmetric matrix is given as its lower triangle, packed row after row.

use crate::simd::{dot, vectorized};

/// Rows that are worked on side by side, across the vector lanes.
const PANEL: usize = 16;
/// So many rows take about a millisecond.
const QUICK_ORDER: usize = 256;

/// Where `row` starts in a packed lower triangle.
#[inline(always)]
pub fn start_of(row: usize) -> usize {
    row * (row + 1) / 2
}

/// The factor L, kept packed, with 1/Lᵢᵢ on the diagonal.
#[derive(Clone, Debug)]
pub struct Cholesky(Vec<f64>);

impl Cholesky {
    /// Factors a positive semi-definite `triangle` plus the positive diagonal `ridge`. A pivot below
    /// its ridge is rounding, and is raised. A large matrix calls `poll` often, and stops if it fails.
    pub fn with_ridge<E>(
        triangle: Vec<f64>,
        ridge: &[f64],
        poll: impl Fn() -> Result<(), E>,
    ) -> Result<Self, E> {
        let (mut factor, mut outcome) = (Self(triangle), Ok(()));
        factor.eliminate(ridge.len(), &mut |row, diagonal, pivot| {
            if row >= QUICK_ORDER && row % PANEL == 0 {
                outcome = poll();
            }
            outcome.is_ok().then(|| ridge[row] + pivot.max(1e-14 * diagonal.abs()))
        });
        outcome.map(|()| factor)
    }

    /// Overwrites A with L. Given a row, its diagonal entry and its pivot, `accept` returns the pivot
    /// to use. If it refuses, that row is returned, complete but for its diagonal.
    fn eliminate(
        &mut self,
        order: usize,
        accept: &mut dyn FnMut(usize, f64, f64) -> Option<f64>,
    ) -> Option<usize> {
        let (triangle, mut panel) = (&mut self.0[..], vec![[0.0; PANEL]; order]);
        vectorized(
            #[inline(always)]
            || {
                for first in (0..order).step_by(PANEL) {
                    let end = order.min(first + PANEL);
                    panel.fill([0.0; PANEL]);
                    for (lane, at) in (first..end).enumerate() {
                        let row = &triangle[start_of(at)..][..=at];
                        panel.iter_mut().zip(row).for_each(|(column, &it)| column[lane] = it);
                    }
                    for at in 0..end {
                        let row = &mut triangle[start_of(at)..][..=at];
                        let own_lane = at.checked_sub(first);
                        if let Some(lane) = own_lane {
                            let entries = row[..at].iter_mut().zip(&panel);
                            entries.for_each(|(entry, column)| *entry = column[lane]);
                        }
                        let left = subtract_products(panel[at], &row[..at], &panel);
                        if let Some(lane) = own_lane {
                            let Some(pivot) = accept(at, row[at], left[lane]) else {
                                return Some(at);
                            };
                            row[at] = pivot.sqrt().recip();
                        }
                        panel[at].iter_mut().zip(left).for_each(|(it, left)| *it = left * row[at]);
                    }
                }
                None
            },
        )
    }

    /// An entry of L.
    pub fn get(&self, row: usize, column: usize) -> f64 {
        let entry = self.0[start_of(row)..][..=row].get(column).copied().unwrap_or(0.0);
        if row == column { entry.recip() } else { entry }
    }

    /// x ← L⁻¹x.
    pub fn forward(&self, x: &mut [f64]) {
        vectorized(
            #[inline(always)]
            || {
                for at in 0..x.len() {
                    let row = &self.0[start_of(at)..];
                    x[at] = (x[at] - dot(&row[..at], x)) * row[at];
                }
            },
        );
    }

    /// x ← L⁻ᵀx.
    fn backward(&self, x: &mut [f64]) {
        vectorized(
            #[inline(always)]
            || {
                for at in (0..x.len()).rev() {
                    let row = &self.0[start_of(at)..];
                    let solved = x[at] * row[at];
                    x[at] = solved;
                    x.iter_mut().zip(&row[..at]).for_each(|(x, entry)| *x -= solved * entry);
                }
            },
        );
    }

    /// A⁻¹·`rhs`.
    pub fn solve(&self, rhs: &[f64]) -> Vec<f64> {
        let mut x = rhs.to_vec();
        self.forward(&mut x);
        self.backward(&mut x);
        x
    }
}

/// A c with cᵀAc ≤ 0 over as many of the first rows as it takes, unless A is positive definite.
/// A has `entry(row, column)` where column ≤ row.
///
/// If the factorisation breaks down at a row l of L, its pivot is cᵀAc for c = (−L⁻ᵀl, 1).
pub fn negative_direction(order: usize, entry: impl Fn(usize, usize) -> f64) -> Option<Vec<f64>> {
    let cells = (0..order).flat_map(|row| (0..=row).map(move |column| (row, column)));
    let mut factor = Cholesky(cells.map(|(row, column)| entry(row, column)).collect());
    let row = factor.eliminate(order, &mut |_, _, it| (it > 0.0 || it.is_nan()).then_some(it))?;
    let mut direction: Vec<f64> = factor.0[start_of(row)..][..row].iter().map(|l| -l).collect();
    factor.backward(&mut direction);
    direction.push(1.0);
    Some(direction)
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
            let rhs: Vec<f64> = (0..order).map(|row| product(row) + 2.0 * wanted[row]).collect();
            let factor =
                Cholesky::with_ridge::<()>(triangle.collect(), &vec![2.0; order], || Ok(()));
            let (found, corner) = factor.map(|it| (it.solve(&rhs), it.get(0, 0))).unwrap();
            assert!(found.iter().zip(&wanted).all(|(a, b)| (a - b).abs() < 1e-11));
            assert!((corner * corner - 2.0).abs() < 1e-15);
        }
    }

    #[test]
    fn a_direction_is_found_at_the_first_row_that_is_not_definite() {
        // 21.5·I − 11ᵀ is definite up to order 21, where it takes (2, …, 2) to (1, …, 1).
        let entry = |row, column| if row == column { 20.5 } else { -1.0 };
        assert_eq!(negative_direction(21, entry), None);
        let found = negative_direction(40, entry).unwrap();
        assert!(found[21..] == [1.0] && found[..21].iter().all(|c| (c - 2.0).abs() < 1e-12));
    }
}
