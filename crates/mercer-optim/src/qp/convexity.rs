//! How convex the objective is. Where P − M is positive semi-definite for a diagonal M,
//!
//! ```text
//! f(x + d) ≥ f(x) + ∇f(x)ᵀd + ½Σ mⱼdⱼ²
//! ```
//!
//! A matrix that was written down with too few digits needs an m a little below 0. It is solved,
//! and what that curvature could gain joins the gap.

use super::error::Error;
use super::kkt_solver::KktSolver;
use super::problem::Problem;
use crate::vectors::largest_of;

/// What rounding may do to an eigenvalue of a small matrix with a diagonal of ones.
const ROUNDING: f64 = 1e-13;
/// The shares of P's diagonal that are tried for −m, beyond rounding.
const SHIFTS: [f64; 3] = [1e-10, 1e-7, 1e-4];

/// The share of P's diagonal that rounding may take off an eigenvalue.
pub(super) fn rounding(variables: usize) -> f64 {
    ROUNDING + 4.0 * f64::EPSILON * variables as f64
}

/// Each mⱼ, for the scaled `problem`.
pub(super) fn least_curvature(problem: &Problem, kkt: &mut KktSolver) -> Result<Vec<f64>, Error> {
    let (diagonal, mut others) = (&problem.diagonal, vec![0.0; problem.variables()]);
    problem.triangle.visit(|row, column, value| {
        others[row] += value.abs();
        others[column] += value.abs();
    });
    let rows = || diagonal.iter().zip(&others).map(|(&p, &others)| (p, others));
    // Gershgorin's theorem.
    if rows().all(|(p, others)| p >= others) {
        return Ok(rows().map(|(p, others)| p - others).collect());
    }
    let below_zero = |share: f64, least: f64| -> Vec<f64> {
        let entry = |(p, others): (f64, f64)| match p >= 0.0 && others == 0.0 {
            true => 0.0,
            false => -share * p.abs() - least,
        };
        rows().map(entry).collect()
    };
    if kkt.exceeds(problem, &below_zero(rounding(diagonal.len()), 0.0)) {
        return Ok(vec![0.0; diagonal.len()]);
    }
    let least = ROUNDING * largest_of(diagonal.iter().copied());
    let mut trials = SHIFTS.into_iter().map(|share| below_zero(share, least));
    trials.find(|trial| kkt.exceeds(problem, trial)).ok_or(Error::NotConvex)
}
