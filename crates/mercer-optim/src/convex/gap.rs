//! A bound on the duality gap that rests on convexity alone. For any weights w and any point z,
//!
//! ```text
//! f(x) − optimum  ≤  Σ |wₖfₖ(x)| + ∇L(x)ᵀ(x − z) + ‖∇L(z)‖₁·reach
//! ```
//!
//! where the optimum is within `reach` of z. With a far bound, that is small only if ∇L(z) vanishes.
//! The path's own weights will not do: along a flat direction, the barrier's gradient hides a smaller
//! one of f. So Newton's method first polishes w and z, with no barrier.

use super::newton::Newton;
use super::path::Path;
use super::problem::{Point, Problem, unit};
use super::terms::Terms;
use crate::qp::NO_BOUND;
use crate::vectors::{CANCELLED, dot, largest, quadratic_form};

const STEPS: usize = 8;
/// Curvature below this share of the Hessian's diagonal may be the error of finite differences.
const REGULARISATION: f64 = 1e-7;
/// The Lagrangian's quadratic model is trusted this many times as far out as the start.
const NEAR: f64 = 1e4;

/// The first bound that is `enough`, or else an estimate. `size` is the objective's.
pub(super) fn bound(
    path: &Path<'_>,
    hessian: &[f64],
    weights: &[f64],
    size: f64,
    enough: f64,
) -> f64 {
    let (rounding, mut weights) = (Rounding::new(path, hessian, size), weights.to_vec());
    let mut penalties = penalties(path, &mut weights, size, rounding.most);
    let with_all = polished(path, &rounding, weights.clone(), penalties.clone(), enough);
    // An inactive constraint may be what balances a slope, but may also pick up a needless weight.
    penalties.retain(|&(k, _)| weights[k] > 0.0);
    if with_all <= enough || penalties.len() == path.problem.inequalities.len() {
        return with_all;
    }
    with_all.min(polished(path, &rounding, weights, penalties, enough))
}

/// The bound after Newton's steps, in which only the inequalities with `penalties` take part.
fn polished(
    path: &Path<'_>,
    rounding: &Rounding<'_>,
    mut weights: Vec<f64>,
    mut penalties: Vec<(usize, f64)>,
    enough: f64,
) -> f64 {
    let (problem, x, hessian) = (path.problem, &path.point, rounding.hessian);
    let distances = problem.inequalities.clone().map(|k| x.distance(k));
    let reach = distances.filter(|&it| it < NO_BOUND).fold(10.0 * largest(&x.x), f64::max);
    let reach = if reach > NEAR * problem.unit { reach } else { 0.0 };
    let damped = path.damped_hessian(hessian, REGULARISATION);
    let mut newton = Newton::new(problem, x);
    let (mut z, mut step, mut at_best) = (x.clone(), Vec::new(), 0.0);
    for _ in 0..STEPS {
        let each = x.lagrangian_gradient(&weights).into_iter().zip(&x.x).zip(&z.x);
        let fall: f64 = each.map(|((r, x), z)| r * (x - z)).sum();
        let near = x.complementarity(&weights) + fall.abs();
        let [norm, unresolved, _] = rounding.measure(&z, &weights);
        // What shows of ∇L may be a slope along a ray, until Newton's steps say otherwise.
        let bound = near + norm * reach + (norm - unresolved) * NO_BOUND;
        if bound <= enough || !newton.factor(&z, damped.clone(), penalties.iter().copied()) {
            return bound;
        }
        // The bound, if all of ∇L that shows were to vanish.
        at_best = near + unresolved * reach;
        let mut targets = vec![0.0; weights.len()];
        penalties.iter().for_each(|&(k, penalty)| targets[k] = -weights[k] / penalty);
        step = newton.solve(&z, &targets, &mut weights);
        penalties.retain(|&(k, _)| weights[k] >= 0.0);
        problem.clamp(&mut weights);
        z = Some(problem.along(&z, 1.0, &step)).filter(|z| z.non_finite().is_none()).unwrap_or(z);
    }
    // Either L slopes along a flat direction, or its minimum is degenerate, as x⁴'s is.
    let explained: f64 = hessian.chunks_exact(step.len()).map(|row| dot(row, &step).abs()).sum();
    if quadratic_form(&damped, &step) >= 2.0 * quadratic_form(hessian, &step)
        || rounding.measure(&z, &weights)[2] > 10.0 * explained
    {
        return f64::INFINITY;
    }
    at_best + fall_along(problem, &z, &weights, &step)
}

/// The most that L can fall along `step`, by its derivative at ever longer multiples.
fn fall_along(problem: &Problem<'_>, z: &Point, weights: &[f64], step: &[f64]) -> f64 {
    let slope_at = |t: f64| dot(&problem.along(z, t, step).lagrangian_gradient(weights), step);
    let lengths = (0..40).map(|power| 3f64.powi(power));
    let falls = lengths.map(|t| -2.0 * t * slope_at(t)).take_while(|&fall| fall > 0.0);
    slope_at(0.0).abs() + falls.sum::<f64>()
}

/// For each inequality, what a step adds to its weight for each unit of rise. The weights start
/// from 0 where they are only the barrier's, or where their terms in ∇L are above `most`.
fn penalties(path: &Path<'_>, weights: &mut [f64], size: f64, most: f64) -> Vec<(usize, f64)> {
    let penalty = |k: usize| {
        let (slack, terms) = (path.slacks[k], path.point.terms(k, unit));
        if slack > 1e-3 * terms || weights[k] * largest(path.point.gradient(k)) > most {
            weights[k] = 0.0;
        }
        let least = size / slack.max(terms).powi(2);
        (k, (path.weights[k] / slack).min(1e10 * least).max(least))
    };
    path.problem.inequalities.clone().map(penalty).collect()
}

/// What counts as rounding in ∇L. An x that has drifted along a flat direction, or multipliers that
/// have blown up, round enough to hide a slope, so they count for no more than the data does.
struct Rounding<'a> {
    hessian: &'a [f64],
    /// The most that an entry of x counts for.
    scale: f64,
    /// The most that the terms of an entry of ∇L count for.
    most: f64,
}

impl<'a> Rounding<'a> {
    fn new(Path { problem, point, .. }: &Path<'_>, hessian: &'a [f64], size: f64) -> Self {
        let rows = hessian.chunks_exact(point.x.len());
        let curved = rows.map(|row| dot(row, &point.x).abs() / largest(row));
        let scale = 10.0 * curved.fold(problem.unit, f64::max);
        let own = Terms::new(point, hessian, &point.objective_alone(), scale).gradient;
        Self { hessian, scale, most: 30.0 * largest(&own).max(size / scale) }
    }

    /// Beyond rounding: the most that ‖∇L‖₁ may be, the same if ∇L came out as 0, and the least.
    fn measure(&self, z: &Point, weights: &[f64]) -> [f64; 3] {
        let terms = |far| Terms::new(z, self.hessian, weights, far).gradient;
        let (actual, counted, mut sums) = (terms(f64::INFINITY), terms(self.scale), [0.0; 3]);
        for (j, r) in z.lagrangian_gradient(weights).into_iter().enumerate() {
            // Near x = 0, the terms inside f are larger than those that show.
            let terms = counted[j] + self.hessian[j * z.x.len() + j].abs();
            let (noise, zero) = (0.5 * f64::EPSILON * actual[j], CANCELLED * terms.min(self.most));
            let parts = [r.abs() + noise, noise, r.abs() - 10.0 * noise - 4.0 * zero];
            sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += (part - zero).max(0.0));
        }
        sums
    }
}
