//! How far a point and its multipliers are from the KKT conditions, and how far they may be.
//!
//! Each condition is held against the size of its own terms, so rescaling a function changes
//! nothing, and is forgiven what rounding in those terms could do.

use super::path::Direction;
use super::problem::{Point, Problem, guess, unit};
use crate::vectors::{add_scaled, dot, largest, update};

/// What rounding may do to a sum, as a share of its terms.
pub(super) const ROUNDING: f64 = 1e-14;
/// Rounding excuses no gap wider than this share of the objective.
const MOST_ROUNDING: f64 = 1e-6;
/// Multipliers excuse rounding only up to this many times the objective's slope.
const MOST_MULTIPLIED: f64 = 1e4;
/// This many times as far out as the start, x may have run away.
pub(super) const FAR: f64 = 1e10;

/// The measure of one run.
#[derive(Clone, Copy)]
pub(super) struct Criterion {
    pub(super) tolerance: f64,
    /// The objective is never taken for smaller than this.
    least_size: f64,
    /// Beyond this, the size of x excuses no more rounding.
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
        let least_size = start.variation(hessian, unit, unit).min(1.0);
        Self { tolerance, least_size, far: FAR * unit(largest(&start.x)) }
    }

    /// Judges `point` with the weights of Newton's step from it.
    pub(super) fn certify(
        &self,
        problem: &Problem<'_>,
        point: &Point,
        hessian: &[f64],
        direction: &Direction,
    ) -> Certificate {
        let mut weights = direction.weights.clone();
        weights[problem.inequalities.clone()].iter_mut().for_each(|w| *w = w.max(0.0));
        let slope = point.lagrangian_gradient(&weights);
        let terms = Terms::new(point, hessian, &weights, self.far);
        // A constant added to the objective must not loosen the test.
        let own_size = point.values[0].abs().min(point.terms(0, f64::abs) + terms.quadratic);
        let size = own_size.max(self.least_size);

        let fall = 0.5 * dot(&slope, &direction.x).abs();
        let products = problem.constraints().map(|k| (weights[k] * point.values[k]).abs());
        let runoff = terms.runoff(problem, point, &weights, &slope, hessian, &direction.x);
        let gap = fall + products.sum::<f64>() + 0.5 * f64::EPSILON * terms.linear;
        let wanted = self.tolerance * own_size.max(1e-4 * self.least_size);
        let rounding = (ROUNDING * terms.linear).min(MOST_ROUNDING * size);
        let primal = match gap / (wanted + rounding) {
            excess if excess.is_nan() => f64::INFINITY,
            excess => excess.max(self.infeasibility(problem, point)),
        };
        let unstationary = |j: usize| {
            let (own, unit) = (point.gradient(0)[j].abs(), unit(point.x[j]));
            // A slope that no curvature will flatten can add up over any distance, however slight.
            let negligible = match hessian[j * slope.len() + j] * unit {
                curvature if curvature > 1e-3 * own => size / unit,
                _ if own == 0.0 => 1e-3 * size / unit,
                _ => 0.0,
            };
            // Capped, so that multipliers which have blown up excuse nothing.
            let scale = own + negligible.max(terms.gradient[j].min(size / guess(point.x[j])));
            slope[j].abs() / (self.tolerance * scale + ROUNDING * terms.resolved[j])
        };
        Certificate {
            dual: dot(&weights, &point.values) - fall,
            excess: (0..slope.len())
                .map(unstationary)
                .fold(primal.max(runoff / (wanted + rounding)), f64::max),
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
        problem
            .constraints()
            .map(|k| problem.violation(point, k) / allowance(k))
            .fold(0.0, f64::max)
    }
}

/// How large the Lagrangian's terms are before they cancel.
struct Terms {
    /// Of each entry of ∇L: Σₖ|wₖ∇fₖ| + |H||x|.
    gradient: Vec<f64>,
    /// The same, but multipliers that have blown up count for no more than `MOST_MULTIPLIED`.
    resolved: Vec<f64>,
    /// Σₖ|wₖ∇fₖ|ᵀ|x|.
    linear: f64,
    /// |x|ᵀ|H||x|.
    quadratic: f64,
}

impl Terms {
    fn new(point: &Point, hessian: &[f64], weights: &[f64], far: f64) -> Self {
        let weigh = |row: &[f64]| {
            row.iter().zip(&point.x).map(|(entry, x)| entry.abs() * x.abs().min(far)).sum()
        };
        let curvatures: Vec<f64> = hessian.chunks_exact(point.x.len()).map(weigh).collect();
        let mut gradient = vec![0.0; curvatures.len()];
        for (k, &weight) in weights.iter().enumerate() {
            update(&mut gradient, point.gradient(k), |terms, slope| terms + (weight * slope).abs());
        }
        let (linear, quadratic) = (weigh(&gradient), weigh(&curvatures));
        let most = MOST_MULTIPLIED * largest(point.gradient(0)).max(largest(&curvatures)).max(1.0);
        let resolved = gradient
            .iter()
            .zip(&curvatures)
            .map(|(slope, curvature)| slope.min(most) + curvature)
            .collect();
        add_scaled(&mut gradient, 1.0, &curvatures);
        Self { gradient, resolved, linear, quadratic }
    }

    /// What f could lose on the way to the furthest affine inequality, by the `slope` of L that
    /// Newton's `step` leaves. No curvature flattens that, so however slight it is, it adds up.
    fn runoff(
        &self,
        problem: &Problem<'_>,
        point: &Point,
        weights: &[f64],
        slope: &[f64],
        hessian: &[f64],
        step: &[f64],
    ) -> f64 {
        let left = hessian.chunks_exact(step.len()).enumerate().map(|(j, row)| {
            let rounding = ROUNDING * self.resolved[j] - f64::EPSILON * self.gradient[j];
            ((slope[j] + dot(row, step)).abs() - rounding).max(0.0) * step[j].abs()
        });
        // The barrier of a constraint with room is no slope of f.
        let push = |k: usize| match point.terms(k, unit) {
            terms if -point.values[k] > 1e-3 * terms => {
                1.1 * weights[k] * dot(point.gradient(k), step).abs()
            }
            _ => 0.0,
        };
        let pushes: f64 = problem.inequalities.clone().map(push).sum();
        let distances = problem.inequalities.clone().filter_map(|k| problem.distance(point, k));
        let rate = (left.sum::<f64>() - pushes) / largest(step);
        rate.max(0.0) * distances.fold(0.0, f64::max)
    }
}
