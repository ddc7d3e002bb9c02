//! How far a point and its multipliers are from the KKT conditions, and how far they may be.
//!
//! Each condition is held against the size of its own terms, so rescaling a function changes
//! nothing, and allows for what rounding in those terms could do.

use super::gap;
use super::path::{Direction, Path};
use super::problem::{Point, Problem, guess, unit};
use super::terms::{ROUNDING, Terms};
use crate::vectors::{dot, largest};

/// Rounding accounts for no gap wider than this share of the objective.
const MOST_ROUNDING: f64 = 1e-6;
/// This many times as far out as the start, x may have diverged.
pub(super) const FAR: f64 = 1e10;

/// The stopping criterion of one run.
#[derive(Clone, Copy)]
pub(super) struct Criterion {
    pub(super) tolerance: f64,
    /// The objective is never taken for smaller than this.
    least_size: f64,
    /// Beyond this, the size of x accounts for no more rounding.
    far: f64,
}

pub(super) struct Certificate {
    /// The weights that it holds for, with none below 0 on an inequality.
    pub(super) weights: Vec<f64>,
    /// The least value of the Lagrangian's quadratic model.
    pub(super) dual: f64,
    /// The worst residual, as a multiple of what it may be.
    pub(super) excess: f64,
    /// Whether only stationarity is lacking.
    pub(super) is_near: bool,
    /// A gap that there is no use in going below.
    pub(super) least_gap: f64,
    /// What rounding may do to the Lagrangian's value.
    pub(super) noise: f64,
}

impl Criterion {
    /// Takes the objective's Hessian at the start.
    pub(super) fn new(tolerance: f64, start: &Point, hessian: &[f64]) -> Self {
        let least_size = start.variation(hessian, [unit; 2]).min(1.0);
        Self { tolerance, least_size, far: FAR * unit(largest(&start.x)) }
    }

    /// Tests the path's point with the weights of Newton's step from it.
    pub(super) fn certify(
        &self,
        path: &Path<'_>,
        hessian: &[f64],
        direction: &Direction,
    ) -> Certificate {
        let (problem, point, mut weights) = (path.problem, &path.point, direction.weights.clone());
        problem.clamp(&mut weights);
        let gradient = point.lagrangian_gradient(&weights);
        let terms = Terms::new(point, hessian, &weights, self.far);
        // A constant added to the objective must not loosen the test.
        let own_size = point.values[0].abs().min(point.terms(0, f64::abs) + terms.quadratic);
        let size = own_size.max(self.least_size);

        let fall = 0.5 * dot(&gradient, &direction.x).abs();
        let gap = fall + point.complementarity(&weights) + 0.5 * f64::EPSILON * terms.linear;
        let wanted = self.tolerance * own_size.max(1e-4 * self.least_size);
        let rounding = (ROUNDING * terms.linear).min(MOST_ROUNDING * size);
        let primal = match gap / (wanted + rounding) {
            excess if excess.is_nan() => f64::INFINITY,
            excess => excess.max(self.infeasibility(problem, point)),
        };
        let unstationary = |j: usize| {
            let (own, unit) = (point.gradient(0)[j].abs(), unit(point.x[j]));
            // A gradient that no curvature flattens adds up over any distance, however slight.
            let negligible = match hessian[j * gradient.len() + j] * unit {
                curvature if curvature > 1e-3 * own => size / unit,
                _ if own == 0.0 => 1e-3 * size / unit,
                _ => 0.0,
            };
            // Capped, so that multipliers which have blown up do not loosen the test.
            let scale = own + negligible.max(terms.gradient[j].min(size / guess(point.x[j])));
            gradient[j].abs() / (self.tolerance * scale + ROUNDING * terms.resolved[j])
        };
        let mut excess = (0..gradient.len()).map(unstationary).fold(primal, f64::max);
        if excess <= 1.0 {
            let enough = (wanted + rounding).max((problem.leeway)(point.values[0]));
            excess = gap::bound(path, hessian, &weights, size, enough).min(f64::INFINITY) / enough;
        }
        Certificate {
            dual: dot(&weights, &point.values) - fall,
            excess,
            is_near: primal <= 1.0,
            least_gap: 1e-4 * wanted + 0.1 * rounding,
            noise: ROUNDING * (point.values[0].abs() + terms.linear)
                + (ROUNDING * terms.quadratic).max(1e-12 * size).min(MOST_ROUNDING * size),
            weights,
        }
    }

    /// The worst violation of a constraint, as a multiple of what it may be.
    fn infeasibility(&self, problem: &Problem<'_>, point: &Point) -> f64 {
        let allowance = |k| {
            self.tolerance * point.terms(k, unit).min(1.0) + ROUNDING * point.terms(k, f64::abs)
        };
        let each = problem.constraints().map(|k| problem.violation(point, k) / allowance(k));
        each.fold(0.0, f64::max)
    }
}
