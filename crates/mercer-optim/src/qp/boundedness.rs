//! The proof that the objective has a lower bound: a point that is dual feasible,
//!
//! ```text
//! Px + q + [I Aᵀ]w = 0,      where no wᵢ points to an infinite bound
//! ```
//!
//! A residual within the tolerance is not enough, since along a ray it adds up without end. So the
//! last factorisation refines x and w until what is left is rounding in the data. Along a ray d of
//! descent, rᵀd stays at or below qᵀd whatever x and w are, so there it cannot succeed.

use super::certificate::Evaluation;
use super::kkt_system::KktSystem;
use super::optimality::Criterion;
use super::point::Point;
use crate::vectors::{CANCELLED, add_scaled, largest_of};

/// Whether the dual feasible point is found near `point`, or near it without its drift.
pub(super) fn is_bounded(
    criterion: &Criterion<'_>,
    point: &Evaluation<'_>,
    system: &mut KktSystem<'_>,
) -> bool {
    system.targets.fill(0.0);
    refines(criterion, point, system)
        || refines(criterion, &without_drift(criterion, point, system), system)
}

/// Far along a flat direction, the rounding in P looks like a slope. One step on ½ρ‖x‖² takes
/// x back along every direction in which nothing else curves.
fn without_drift<'a>(
    criterion: &Criterion<'a>,
    point: &Evaluation<'_>,
    system: &mut KktSystem<'_>,
) -> Evaluation<'a> {
    let each = || point.x.iter().zip(&criterion.scaling.values);
    system.solve(&Vec::from_iter(each().map(|(x, unit)| system.rho * x / unit)));
    let x = each().zip(system.primal_step()).map(|((x, unit), step)| x + unit * step);
    Evaluation::new(criterion.problem, x.collect(), point.multipliers.clone())
}

/// Whether refinement from `point` leaves only rounding in r.
fn refines(criterion: &Criterion<'_>, point: &Evaluation<'_>, system: &mut KktSystem<'_>) -> bool {
    let (problem, scaling) = (system.problem, criterion.scaling);
    let (variables, per_objective) = (problem.variables(), scaling.objective.recip());
    let scaled = |index: usize, value: f64| value * scaling.values[index] * per_objective;
    let allowed = |index: usize, w: f64| {
        let bound = if w > 0.0 { problem.upper[index] } else { problem.lower[index] };
        if bound.is_finite() { w } else { 0.0 }
    };
    let mut w: Vec<_> = point.multipliers.iter().enumerate().map(|(i, &w)| scaled(i, w)).collect();
    let mut r: Vec<_> = (0..variables).map(|j| scaled(j, point.dual_residual[j].value())).collect();
    let rounding: Vec<_> =
        (0..variables).map(|j| scaled(j, CANCELLED * criterion.data_terms(point, j))).collect();
    let mut changes = vec![0.0; system.sides.len()];
    let mut last = f64::INFINITY;
    loop {
        // No ray moves a variable in which the objective is known to curve.
        let flat = (0..variables).filter(|&j| criterion.curvature[j] <= 0.0);
        // z takes what it can, so only the rest of an entry counts.
        let left = |j: usize| (r[j] - w[j] + allowed(j, w[j] - r[j])) / rounding[j];
        let left = largest_of(flat.map(left));
        if left <= 1.0 {
            return true;
        } else if left.is_nan() || left >= 0.5 * last {
            return false;
        }
        last = left;
        system.solve(&r);
        system.dual_step(&mut changes);
        let mut step = vec![0.0; w.len()];
        system.sides.iter().zip(&changes).for_each(|(side, it)| step[side.index] += side.sign * it);
        for (index, (step, w)) in step.iter_mut().zip(&mut w).enumerate() {
            if allowed(index, *w + *step) == 0.0 {
                *step = -*w;
            }
            *w += *step;
        }
        let step = Point::at(problem, system.primal_step(), step);
        for part in [&step.curvature, &step.row_gradient, &step.multipliers[..variables]] {
            add_scaled(&mut r, 1.0, part);
        }
    }
}
