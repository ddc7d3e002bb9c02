//! Cholesky's factorisation A = LLᵀ, for crates that do not compile faer.
//!
//! A symmetric matrix is given as its lower triangle, packed row after row. Row i of L is L⁻¹ times
//! row i of A, through the rows above it, so a panel of rows is found by one forward substitution.

mod panel;

use std::ops::Range;

use self::panel::{Lanes, PANEL, TILE, substitute, subtract_products};
use crate::InstructionSet;
use crate::simd::MAX_LANES;
use crate::skinny::{ROWS, Rows};
use crate::threads::par_for_each;

/// So many rows take well under a millisecond.
const QUICK_ORDER: usize = 256;

/// Given a row, its diagonal entry and its pivot, returns the pivot to use, or refuses.
type Accept<'a> = dyn FnMut(usize, f64, f64) -> Option<f64> + 'a;

/// Where `row` starts in a packed lower triangle.
#[inline(always)]
pub fn start_of(row: usize) -> usize {
    row * (row + 1) / 2
}

/// The factor L.
#[derive(Clone, Debug)]
pub struct Cholesky {
    /// Packed, with 1/Lᵢᵢ on the diagonal.
    triangle: Vec<f64>,
    order: usize,
    set: InstructionSet,
}

impl Cholesky {
    /// Factors a positive semi-definite `triangle` plus the positive diagonal `ridge`. A pivot below
    /// its ridge is rounding, and is raised. A large matrix uses the current rayon pool, calls `poll`
    /// often, and stops if it fails.
    pub fn with_ridge<E>(
        triangle: Vec<f64>,
        ridge: &[f64],
        poll: impl Fn() -> Result<(), E>,
    ) -> Result<Self, E> {
        let (mut factor, mut outcome) = (Self::unfactored(triangle, ridge.len()), Ok(()));
        factor.eliminate(&mut |row, diagonal, pivot| {
            if row >= QUICK_ORDER && row % PANEL == 0 {
                outcome = poll();
            }
            outcome.is_ok().then(|| ridge[row] + pivot.max(1e-14 * diagonal.abs()))
        });
        outcome.map(|()| factor)
    }

    fn unfactored(triangle: Vec<f64>, order: usize) -> Self {
        Self { triangle, order, set: InstructionSet::current() }
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[f64] {
        &self.triangle[start_of(row)..][..=row]
    }

    /// Overwrites A with L. If `accept` refuses a row, that is returned, complete but for its diagonal.
    fn eliminate(&mut self, accept: &mut Accept<'_>) -> Option<usize> {
        let threads =
            if self.order > QUICK_ORDER { rayon::current_num_threads().min(8) } else { 1 };
        let mut panels = vec![vec![Lanes::default(); self.order]; threads];
        for done in (0..self.order).step_by(threads * PANEL) {
            let order = self.order;
            let groups =
                || (done..order).step_by(PANEL).map(|first| first..order.min(first + PANEL));
            let begin = |(rows, panel): (Range<usize>, &mut Vec<Lanes>)| {
                panel[done..rows.end].fill(Lanes::default());
                for (lane, row) in rows.enumerate() {
                    panel.iter_mut().zip(self.row(row)).for_each(|(it, &entry)| it.0[lane] = entry);
                }
                substitute(self.set, &self.triangle, (0, 0..done), panel);
            };
            let jobs = groups().zip(&mut panels);
            if threads == 1 {
                jobs.for_each(begin)
            } else {
                par_for_each(jobs, begin)
            }
            for (rows, panel) in groups().zip(&mut panels) {
                substitute(self.set, &self.triangle, (0, done..rows.start), panel);
                if let Some(refused) = self.finish(rows, panel, accept) {
                    return Some(refused);
                }
            }
        }
        None
    }

    /// Stores a panel that is solved up to its own `rows`, and factors the block on the diagonal.
    fn finish(
        &mut self,
        rows: Range<usize>,
        panel: &mut [Lanes],
        accept: &mut Accept<'_>,
    ) -> Option<usize> {
        let (solved, block) = panel[..rows.end].split_at_mut(rows.start);
        for (lane, row) in rows.clone().enumerate() {
            let entries = self.triangle[start_of(row)..].iter_mut();
            entries.zip(&*solved).for_each(|(entry, it)| *entry = it.0[lane]);
        }
        subtract_products(self.set, |lane| self.row(rows.start + lane), solved, block);
        self.set.run(
            #[inline(always)]
            || {
                for (lane, at) in rows.clone().enumerate() {
                    let row = &mut self.triangle[start_of(at) + rows.start..][..=lane];
                    row[..lane].iter_mut().zip(&*block).for_each(|(entry, it)| *entry = it.0[lane]);
                    let left = block[lane].minus_products(&row[..lane], block);
                    let Some(pivot) = accept(at, row[lane], left.0[lane]) else { return Some(at) };
                    row[lane] = pivot.sqrt().recip();
                    block[lane] = left.times(row[lane]);
                }
                None
            },
        )
    }

    /// An entry of L.
    pub fn get(&self, row: usize, column: usize) -> f64 {
        let entry = self.row(row).get(column).copied().unwrap_or(0.0);
        if row == column { entry.recip() } else { entry }
    }

    /// x ← L⁻¹x, for each of the `vectors`, which lie one after another.
    pub fn forward(&self, vectors: &mut [f64]) {
        let mut known = vec![[0.0; ROWS]; vectors.len() / self.order.max(1)];
        for (rows, split, left) in self.strips() {
            left.multiply(vectors, &mut known);
            for (x, known) in vectors.chunks_exact_mut(self.order).zip(&known) {
                for (at, known) in rows.clone().zip(known) {
                    let row = self.row(at);
                    let near: f64 =
                        row[split..at].iter().zip(&x[split..]).map(|(l, x)| l * x).sum();
                    x[at] = (x[at] - known - near) * row[at];
                }
            }
        }
    }

    /// x ← L⁻ᵀx, for each of the `vectors`.
    pub fn backward(&self, vectors: &mut [f64]) {
        let mut negated = vec![[0.0; ROWS]; vectors.len() / self.order.max(1)];
        for (rows, split, left) in self.strips().rev() {
            for (x, negated) in vectors.chunks_exact_mut(self.order).zip(&mut negated) {
                for at in rows.clone().rev() {
                    let row = self.row(at);
                    let solved = x[at] * row[at];
                    (x[at], negated[at - rows.start]) = (solved, -solved);
                    x[split..].iter_mut().zip(&row[split..at]).for_each(|(x, l)| *x -= solved * l);
                }
            }
            left.add_to(vectors, &negated);
        }
    }

    /// A few rows at a time, a column near their diagonal, and their entries to the left of it.
    fn strips(&self) -> impl DoubleEndedIterator<Item = (Range<usize>, usize, Rows<'_, f64>)> {
        (0..self.order).step_by(ROWS).map(|first| {
            let (end, split) = (self.order.min(first + ROWS), first - first % MAX_LANES);
            // Rows past the last repeat it, and count for nothing.
            let left = std::array::from_fn(|at| &self.row((first + at).min(end - 1))[..split]);
            (first..end, split, Rows::new(self.set, left, self.order))
        })
    }

    /// A⁻¹ times each of the vectors in `rhs`.
    pub fn solve(&self, rhs: &[f64]) -> Vec<f64> {
        let mut x = rhs.to_vec();
        self.forward(&mut x);
        self.backward(&mut x);
        x
    }

    /// ln det A.
    pub fn log_determinant(&self) -> f64 {
        -2.0 * (0..self.order).map(|at| self.row(at)[at].ln()).sum::<f64>()
    }

    /// A⁻¹ = L⁻ᵀL⁻¹, as a whole square, one row after another.
    pub fn inverse(&self) -> Vec<f64> {
        let order = self.order;
        // Row i is column i of L⁻¹, which is 0 before entry i.
        let (mut columns, mut inverse) = (vec![0.0; order * order], vec![0.0; order * order]);
        let mut panel = vec![Lanes::default(); order];
        for first in (0..order).step_by(PANEL).rev() {
            let own = first..order.min(first + PANEL);
            panel[first..].fill(Lanes::default());
            own.clone().for_each(|at| panel[at].0[at - first] = 1.0);
            substitute(self.set, &self.triangle, (first, first..order), &mut panel);
            for at in own.clone() {
                let column = columns[at * order..][at..order].iter_mut();
                column.zip(&panel[at..]).for_each(|(entry, it)| *entry = it.0[at - first]);
            }
            for top in (first..order).step_by(TILE) {
                let tile = &mut [Lanes::default(); TILE][..TILE.min(order - top)];
                subtract_products(
                    self.set,
                    |at| &columns[(top + at) * order + top..],
                    &panel[top..],
                    tile,
                );
                for (row, negated) in (top..).zip(&*tile) {
                    for (column, negated) in own.clone().zip(&negated.0) {
                        inverse[row * order + column] = -negated;
                        inverse[column * order + row] = -negated;
                    }
                }
            }
        }
        inverse
    }
}

/// A c with cᵀAc ≤ 0 over as many of the first rows as it takes, unless A is positive definite.
/// A has `entry(row, column)` where column ≤ row.
///
/// If the factorisation breaks down at a row l of L, its pivot is cᵀAc for c = (−L⁻ᵀl, 1).
pub fn negative_direction(order: usize, entry: impl Fn(usize, usize) -> f64) -> Option<Vec<f64>> {
    let cells = (0..order).flat_map(|row| (0..=row).map(move |column| (row, column)));
    let mut factor = Cholesky::unfactored(cells.map(|(i, j)| entry(i, j)).collect(), order);
    let row = factor.eliminate(&mut |_, _, it| (it > 0.0 || it.is_nan()).then_some(it))?;
    let mut direction: Vec<f64> = factor.row(row)[..row].iter().map(|l| -l).collect();
    factor.order = row;
    factor.backward(&mut direction);
    direction.push(1.0);
    Some(direction)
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
    fn the_inverse_and_the_determinant_match_their_closed_forms_on_every_instruction_set() {
        // ρ^|i − j| has determinant (1 − ρ²)ⁿ⁻¹, and its inverse is tridiagonal.
        let (rho, order) = (0.9_f64, QUICK_ORDER + 2 * PANEL + 5);
        let entries = (0..order).flat_map(|row| (0..=row).rev().map(|gap| rho.powi(gap as i32)));
        let triangle: Vec<f64> = entries.collect();
        for set in InstructionSet::available() {
            let mut factor = Cholesky { set, ..Cholesky::unfactored(triangle.clone(), order) };
            assert_eq!(factor.eliminate(&mut |_, _, pivot| Some(pivot)), None);
            let rest = 1.0 - rho * rho;
            assert!((factor.log_determinant() - (order - 1) as f64 * rest.ln()).abs() < 1e-10);
            let mut solved = vec![0.0; 2 * order];
            (solved[0], solved[order + 1]) = (1.0, 1.0);
            factor.forward(&mut solved);
            factor.backward(&mut solved);
            for (at, found) in factor.inverse().iter().enumerate().chain(solved.iter().enumerate())
            {
                let (row, column) = (at / order, at % order);
                let wanted = match row.abs_diff(column) {
                    0 if row == 0 || row == order - 1 => 1.0,
                    0 => 1.0 + rho * rho,
                    1 => -rho,
                    _ => 0.0,
                };
                assert!((found * rest - wanted).abs() < 1e-12, "{set}: {row}, {column}");
            }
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
