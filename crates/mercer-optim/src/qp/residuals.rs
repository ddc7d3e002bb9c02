//! The relative residuals that steer the search. [`optimality`](super::optimality) decides the status.
//!
//! Each residual is held to the largest term of its kind, and also to the sum of its own terms, so
//! that a row of small numbers counts as much as one of large. The gap is held to the objective.
//! A size near 0 is raised to 1, in the user's units or in ours, whichever is less.

use mercer_linalg::simd::{dot, sum_of_terms, vectorized};

use super::equilibration::Equilibration;
use super::point::Point;
use super::problem::Problem;
use crate::vectors::{larger, largest_of, smaller};

/// The least that a residual's own terms count for, in our units: all may tend to 0 with it.
const LEAST_TERMS: f64 = 1e-3;
/// An objective that cancels to less than this share of its terms is mostly rounding.
const LEAST_OBJECTIVE: f64 = 1e-6;

/// A point's distances from optimal, on the scale of the tolerance.
#[derive(Clone, Copy)]
pub(super) struct Errors {
    pub(super) primal: f64,
    pub(super) dual: f64,
    pub(super) gap: f64,
}

impl Errors {
    /// Infinite for a point with NaN in it.
    pub(super) fn worst(self) -> f64 {
        largest_of([self.primal, self.dual, self.gap].into_iter()).min(f64::INFINITY)
    }
}

/// The norm of one kind of residual.
pub(super) struct Norm {
    /// 1 over the size that each entry is held to.
    pub(super) weights: Vec<f64>,
    /// What each entry adds to the relative gap.
    in_gap: Vec<f64>,
}

impl Norm {
    /// How much of the tolerance these residuals would use. A short slice is the last entries.
    pub(super) fn of(&self, residuals: &[f64]) -> f64 {
        let first = self.weights.len() - residuals.len();
        let (weights, in_gap) = (&self.weights[first..], &self.in_gap[first..]);
        vectorized(
            #[inline(always)]
            || {
                let own = largest_of(residuals.iter().zip(weights).map(|(r, weight)| r * weight));
                let gap = sum_of_terms(residuals, in_gap, |r, weight| r.abs() * weight);
                largest_of([own, gap].into_iter()).min(f64::INFINITY)
            },
        )
    }
}

pub(super) struct Residuals<'a> {
    problem: &'a Problem,
    scaling: &'a Equilibration,
    /// The problem and the point with every entry made positive, whose sums are sums of sizes.
    absolute: Problem,
    terms: Point,
    pub(super) primal: Norm,
    pub(super) dual: Norm,
}

impl<'a> Residuals<'a> {
    pub(super) fn new(problem: &'a Problem, scaling: &'a Equilibration) -> Self {
        let mut absolute = problem.clone();
        let Problem { triangle, matrix, linear, .. } = &mut absolute;
        for part in [&mut triangle.values, &mut matrix.values, linear] {
            part.iter_mut().for_each(|value| *value = value.abs());
        }
        let [primal, dual] = [problem.size(), problem.variables()]
            .map(|length| Norm { weights: vec![0.0; length], in_gap: vec![0.0; length] });
        Self { problem, scaling, absolute, terms: Point::origin(problem), primal, dual }
    }

    /// Takes the sizes from `point`, and measures it.
    pub(super) fn measure(&mut self, point: &Point) -> Errors {
        let (problem, terms) = (self.problem, &mut self.terms);
        terms.values.iter_mut().zip(point.x()).for_each(|(to, x)| *to = x.abs());
        terms.multipliers.iter_mut().zip(&point.multipliers).for_each(|(to, w)| *to = w.abs());
        terms.update(&self.absolute);

        let (cost, cost_terms) = (point.cost(problem), terms.cost(&self.absolute));
        let objective = smaller(cost.abs(), (cost + problem.constant).abs())
            .max(self.scaling.objective.recip().min(1.0))
            .max((LEAST_OBJECTIVE * cost_terms).min(1.0));
        // The gap's terms may not cancel: a violated bound with a large multiplier is how a nearly
        // feasible point gets a far too low objective. Nor is a gap believed below the rounding of the
        // objective, which is how an x that has run off along a ray gets one.
        let gap = f64::EPSILON * cost_terms
            + dot(point.x(), &point.dual_residual).abs()
            + point.complementarity(problem).map(f64::abs).sum::<f64>();
        vectorized(
            #[inline(always)]
            || {
                self.weigh_primal(point, objective.recip());
                self.weigh_dual(point, objective.recip());
                let violations = point.violations(problem).zip(&self.primal.weights);
                let residuals = point.dual_residual.iter().zip(&self.dual.weights);
                Errors {
                    primal: largest_of(violations.map(|(violation, weight)| violation * weight)),
                    dual: largest_of(residuals.map(|(residual, weight)| residual * weight)),
                    gap: gap / objective,
                }
            },
        )
    }

    #[inline(always)]
    fn weigh_primal(&mut self, point: &Point, per_objective: f64) {
        let (scaling, Norm { weights, in_gap }) = (&self.scaling.values, &mut self.primal);
        let norm = largest_of(point.values.iter().zip(scaling).map(|(value, unit)| value * unit));
        for ((weight, &terms), unit) in weights.iter_mut().zip(&self.terms.values).zip(scaling) {
            *weight = 1.0 / size(terms, norm, unit.recip());
        }
        in_gap.iter_mut().zip(&self.terms.multipliers).for_each(|(to, w)| *to = w * per_objective);
    }

    #[inline(always)]
    fn weigh_dual(&mut self, point: &Point, per_objective: f64) {
        let (scaling, Norm { weights, in_gap }) = (&self.scaling.values, &mut self.dual);
        let z = &point.multipliers[..weights.len()];
        let mut norm = 0.0;
        for part in [&point.curvature[..], &self.problem.linear, &point.row_gradient, z] {
            norm =
                larger(norm, largest_of(part.iter().zip(scaling).map(|(term, unit)| term / unit)));
        }
        let (norm, per_unit) = (norm * self.scaling.objective, self.scaling.objective.recip());
        for ((weight, &terms), unit) in
            weights.iter_mut().zip(&self.terms.dual_residual).zip(scaling)
        {
            *weight = 1.0 / size(terms, norm, unit * per_unit);
        }
        in_gap.iter_mut().zip(&self.terms.values).for_each(|(to, x)| *to = x * per_objective);
    }
}

/// The size that a residual is held to. `norm` is in the user's units, and `one` is their 1.
#[inline(always)]
fn size(terms: f64, norm: f64, one: f64) -> f64 {
    larger(smaller(larger(terms, LEAST_TERMS), norm * one), smaller(one, 1.0))
}
