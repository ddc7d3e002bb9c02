//! The KKT system: Newton's equations for the step Δx and the new weights w:
//!
//! ```text
//! H Δx + Σ wₖ∇fₖ = 0        ∇fₖᵀΔx − dₖwₖ = bₖ   for each constraint
//! ```
//!
//! dₖ is slack over multiplier for an inequality, and 0 for an equality. The
//! inequalities are eliminated, which leaves a quasi-definite matrix; refinement on the whole
//! system wins back the digits that this loses.

use mercer_factor::DenseLdlt;

use super::problem::{Point, Problem, unit};
use crate::vectors::{add_scaled, dot, largest, update};

const REFINEMENTS: usize = 4;

pub(super) struct Newton {
    /// The equalities that do not follow from the others.
    independent: Vec<usize>,
    /// The constraints in the matrix, each with 1/dₖ.
    penalties: Vec<(usize, f64)>,
    pub(super) hessian: Vec<f64>,
    factors: DenseLdlt,
}

impl Newton {
    pub(super) fn new(problem: &Problem<'_>, point: &Point) -> Self {
        let independent = independent_equalities(problem, point);
        let factors = DenseLdlt::new(point.x.len() + independent.len());
        Self { independent, penalties: Vec::new(), hessian: Vec::new(), factors }
    }

    /// Takes 1/dₖ for each inequality. False if it cannot factor.
    pub(super) fn factor(
        &mut self,
        point: &Point,
        hessian: Vec<f64>,
        penalties: impl Iterator<Item = (usize, f64)>,
    ) -> bool {
        let (len, variation) = (point.x.len(), point.terms(0, unit));
        let mut matrix = hessian.clone();
        (self.hessian, self.penalties) = (hessian, penalties.collect());
        self.penalties.iter().for_each(|&(k, by)| add_square(&mut matrix, by, point.gradient(k)));
        // Adding a multiple of an equality's square changes no solution, and makes the block definite.
        let diagonal: Vec<f64> = matrix.iter().step_by(len + 1).map(|entry| entry.abs()).collect();
        for &k in &self.independent {
            let row = point.gradient(k);
            let inverse: f64 = row.iter().zip(&diagonal).map(|(a, entry)| a * a / entry).sum();
            let penalty = (1.0 / inverse).max(variation / point.terms(k, unit).powi(2));
            add_square(&mut matrix, penalty, row);
            self.penalties.push((k, penalty));
        }
        (-15..3).step_by(2).any(|digits| self.factor_with(point, &matrix, 10f64.powi(digits)))
    }

    /// Factors with the diagonal enlarged by the share `regularisation`.
    fn factor_with(&mut self, point: &Point, matrix: &[f64], regularisation: f64) -> bool {
        let (len, count) = (point.x.len(), self.independent.len());
        let (size, entries) = (len + count, self.factors.entries_mut());
        entries.fill(0.0);
        for (j, column) in matrix.chunks_exact(len).enumerate() {
            entries[j * size..][..len].copy_from_slice(column);
            entries[j * size + j] += regularisation * column[j].abs();
        }
        for (i, &(k, penalty)) in (len..).zip(&self.penalties[self.penalties.len() - count..]) {
            (0..len).for_each(|j| entries[j * size + i] = point.gradient(k)[j]);
            entries[i * size + i] = -regularisation / penalty;
        }
        self.factors.factor(len).is_ok()
    }

    /// Returns Δx for the `targets` b. The `weights` come in as a guess.
    pub(super) fn solve(&self, point: &Point, targets: &[f64], weights: &mut [f64]) -> Vec<f64> {
        let len = point.x.len();
        let inequalities = self.penalties.len() - self.independent.len();
        let mut step = vec![0.0; len];
        for _ in 0..REFINEMENTS {
            let mut change = point.lagrangian_gradient(weights);
            let rows = change.iter_mut().zip(self.hessian.chunks_exact(len));
            rows.for_each(|(entry, row)| *entry = -*entry - dot(row, &step));
            let mut residuals = Vec::with_capacity(self.penalties.len());
            for (place, &(k, penalty)) in self.penalties.iter().enumerate() {
                let given = if place < inequalities { weights[k] / penalty } else { 0.0 };
                residuals.push(targets[k] + given - dot(point.gradient(k), &step));
                add_scaled(&mut change, penalty * residuals[place], point.gradient(k));
            }
            change.extend(&residuals[inequalities..]);
            self.factors.solve(&mut change);
            add_scaled(&mut step, 1.0, &change[..len]);
            for (&(k, penalty), residual) in self.penalties.iter().zip(residuals) {
                weights[k] += penalty * (dot(point.gradient(k), &change) - residual);
            }
            self.independent.iter().zip(&change[len..]).for_each(|(&k, more)| weights[k] += more);
        }
        step
    }
}

/// `matrix` += `factor`·aaᵀ, on and below the diagonal.
fn add_square(matrix: &mut [f64], factor: f64, a: &[f64]) {
    for (j, column) in matrix.chunks_exact_mut(a.len()).enumerate() {
        if a[j] != 0.0 {
            add_scaled(&mut column[j..], factor * a[j], &a[j..]);
        }
    }
}

/// Gaussian elimination, which also tracks how large each entry's terms were: what is left of a
/// repeated row is rounding beside those, whatever the scales of the rows and columns.
fn independent_equalities(problem: &Problem<'_>, point: &Point) -> Vec<usize> {
    let mut kept: Vec<(usize, usize, Vec<f64>)> = Vec::new();
    for k in problem.equalities() {
        let mut row = point.gradient(k).to_vec();
        let mut terms: Vec<f64> = row.iter().map(|entry| entry.abs()).collect();
        for (_, pivot, other) in &kept {
            let factor = row[*pivot] / other[*pivot];
            add_scaled(&mut row, -factor, other);
            update(&mut terms, other, |terms, other| terms + (factor * other).abs());
            update(&mut row, &terms, |a, terms| if a.abs() > 1e-10 * terms { a } else { 0.0 });
        }
        let most = largest(&row);
        if let Some(pivot) = row.iter().position(|entry| entry.abs() == most && most > 0.0) {
            kept.push((k, pivot, row));
        }
    }
    kept.into_iter().map(|(k, ..)| k).collect()
}
