//! What `optimal` means: a bound on the objective that holds over the whole feasible set.
//!
//! A dual residual r is a gradient that no multiplier balances, and however slight it is, it adds up
//! over the distance to a far bound. So r is taken off z. That makes the multipliers dual feasible,
//! and weak duality then bounds the objective's error by
//!
//! ```text
//! |xᵀr| + Σ |wᵢ(boundᵢ − vᵢ)|        with w = (z − r, y)
//! ```
//!
//! Where the objective is known to curve by at least m in a variable, its residual can instead be
//! charged r²/2m.

use mercer_monitor::Status;

use super::certificate::{Evaluation, complementarity, violation};
use super::compensated::Sum;
use super::convexity::rounding;
use super::equilibration::Equilibration;
use super::problem::Problem;
use crate::rank::{FEASIBLE, rank};
use crate::vectors::{CANCELLED, larger, largest, largest_of, smaller};

/// The least that a residual's terms count for in the scaled problem, since all may tend to 0 with it,
/// and the most that multipliers add to them, since those may blow up.
const TERMS: [f64; 2] = [1e-3, 1e6];
/// Terms of Px that cancel count for at most this many times the others, where a bound lies ahead.
const MOST_DRIFT: f64 = 100.0;
/// What x's own rounding may do to a sum, as a share of its terms.
const ROUNDING: f64 = 4.0 * f64::EPSILON;
/// Rounding allows a gap of at most this many tolerances.
const MOST_ROUNDING: f64 = 20.0;
/// A variable with no bound may go this many times as far out as the point is. That it cannot gain
/// without end is left to [`boundedness`](super::boundedness).
const HORIZON: f64 = 100.0;

pub(super) struct Criterion<'a> {
    pub(super) problem: &'a Problem,
    pub(super) scaling: &'a Equilibration,
    /// [`least_curvature`](super::convexity::least_curvature), in the user's units.
    pub(super) curvature: &'a [f64],
    pub(super) tolerance: f64,
}

impl Criterion<'_> {
    /// The status that `point` earns, if any.
    pub(super) fn status(&self, point: &Evaluation<'_>) -> Option<Status> {
        // A large constant must not loosen the test.
        let objective = point.objective.value();
        let size = smaller(objective.abs(), (objective - self.problem.constant).abs());
        let wanted = self.tolerance * larger(size, smaller(self.scaling.objective, 1.0));
        let terms = point.constraints().map(|(v, w, ..)| v.terms * w.abs()).sum::<f64>();
        let allowed =
            wanted + smaller(ROUNDING * (terms + point.objective.terms), MOST_ROUNDING * wanted);
        let gap = self.gap(point);
        // Far enough out, the rounding in a singular P is downward curvature that looks like gain.
        let is_convex = gap + self.concave_gap(&point.x, Status::Optimal) <= allowed
            && point.quadratic.value() >= -allowed;
        (objective.is_finite() && gap <= allowed && point.is_feasible(self.tolerance))
            .then_some(if is_convex { Status::Optimal } else { Status::Stationary })
    }

    /// The most by which a convex objective can differ from the optimum.
    fn gap(&self, point: &Evaluation<'_>) -> f64 {
        let Equilibration { values: units, objective } = self.scaling;
        let finite = |bound: f64| if bound.is_finite() { bound.abs() } else { 0.0 };
        let each = || point.constraints().zip(units);
        let size = largest_of(each().map(|((v, ..), unit)| v.value() / unit));
        let furthest =
            largest_of(each().map(|((.., l, u), unit)| larger(finite(l), finite(u)) / unit));
        let horizon = larger(HORIZON * larger(size, 1.0), furthest);
        let each = point.constraints().enumerate().map(|(index, (v, w, lower, upper))| {
            let product = complementarity(v, w, lower, upper).abs();
            let Some(r) = point.dual_residual.get(index) else { return product };
            let (own, one) = (point.gradient[index].terms, objective / units[index]);
            let least = if self.problem.linear[index] == 0.0 { TERMS[0] * one } else { 0.0 };
            let terms = smaller(larger(r.terms, least), own + TERMS[1] * one);
            // An x that has drifted along a flat direction rounds enough to hide a slope there.
            let (data, r) = (self.data_terms(point, index), r.value());
            let hidden = smaller(r.abs(), CANCELLED * terms) - CANCELLED * MOST_DRIFT * data;
            // A residual that does not even cancel to the tolerance is followed without end.
            let is_slight = r.abs() <= self.tolerance * terms;
            let reach = if is_slight { horizon * units[index] } else { f64::INFINITY };
            let z = (w - r).signum() * larger((w - r).abs() - CANCELLED * terms, 0.0);
            let linear = complementarity(v, z, larger(lower, -reach), smaller(upper, reach)).abs()
                + larger(hidden, 0.0) * larger(furthest - size, 0.0) * units[index];
            match self.curvature[index] {
                m if m > 0.0 => smaller(linear, product + 0.5 * r * r / m),
                _ => linear,
            }
        });
        each.sum::<f64>() + point.residual_gap().abs()
    }

    /// The terms of an entry of r, with Px + q as one of them, and the scaled problem's 1.
    pub(super) fn data_terms(&self, point: &Evaluation<'_>, index: usize) -> f64 {
        let (gradient, r) = (point.gradient[index], point.dual_residual[index]);
        let one = self.scaling.objective / self.scaling.values[index];
        gradient.value().abs() + self.problem.linear[index].abs() + (r.terms - gradient.terms) + one
    }

    /// The most that downward curvature can gain within the bounds of x. At a point that is only
    /// stationary, that includes the curvature which passed for rounding.
    pub(super) fn concave_gap(&self, x: &[f64], status: Status) -> f64 {
        let Problem { lower, upper, diagonal, .. } = self.problem;
        let share = if status == Status::Stationary { rounding(x.len()) } else { 0.0 };
        let curvatures = self.curvature.iter().zip(diagonal).map(|(m, p)| m - share * p);
        let concave = curvatures.enumerate().filter(|&(_, m)| m < 0.0);
        concave.map(|(j, m)| -0.5 * m * larger(x[j] - lower[j], upper[j] - x[j]).powi(2)).sum()
    }
}

impl Evaluation<'_> {
    /// Whether the dual residual is more than rounding.
    pub(super) fn has_dual_residual(&self) -> bool {
        self.dual_residual.iter().any(|r| r.value().abs() > CANCELLED * r.terms)
    }

    /// Takes r off z where x is at a bound, and r is too small for the steps to see.
    pub(super) fn absorb_dual_residual(&mut self) {
        let Problem { lower, upper, .. } = self.problem;
        for (j, r) in self.dual_residual.iter_mut().enumerate() {
            let (old, new) = (self.multipliers[j], self.multipliers[j] - r.value());
            let product = complementarity(self.values[j], new, lower[j], upper[j]);
            if r.value().abs() > CANCELLED * r.terms
                && product.abs() < 0.01 * (self.x[j] * r.value()).abs()
            {
                self.multipliers[j] = new;
                r.add(old, -1.0);
                r.add(new, 1.0);
            }
        }
    }

    fn is_feasible(&self, tolerance: f64) -> bool {
        // An x that has drifted far past every bound gets no allowance for its own rounding.
        let bounds =
            self.problem.lower.iter().chain(&self.problem.upper).filter(|it| it.is_finite());
        let extent = HORIZON * largest_of(bounds.copied()).max(tolerance / ROUNDING);
        let rounding = ROUNDING * (extent / largest(&self.x)).min(1.0);
        let allowed = |v: Sum| tolerance * larger(v.value().abs(), 1.0) + rounding * v.terms;
        self.constraints().all(|(v, _, lower, upper)| violation(v, lower, upper) <= allowed(v))
    }

    pub(super) fn rank(&self) -> [f64; 2] {
        let is_feasible = self.is_feasible(FEASIBLE);
        let violation = if is_feasible { 0.0 } else { self.certificate().primal_residual };
        rank(violation, self.objective.value())
    }
}
