//! The certificate of unboundedness: a ray that no constraint blocks, along which f keeps falling.
//! A curved constraint is taken by its tangent where the run ended, so the ray may follow a parabola.

use super::problem::{Point, Problem, unit};
use super::terms::{ROUNDING, Terms};
use crate::vectors::{dot, largest, largest_of, update};

/// How far along the ray ∇f is first read, in units of the start. At about 1/√ε, a direction that is
/// a little off a flat one shows by its curvature, or else gains no more than rounding.
const DISTANCE: f64 = 1e8;
/// A constraint may rise along the ray by this share of its terms.
const PARALLEL: f64 = 1e-12;
/// Passes that shorten the entries which a constraint blocks. Later ones remove them.
const PASSES: usize = 20;

/// Whether much of the way from `start` to `end` is such a ray, with or without its small entries.
pub(super) fn exists(problem: &Problem<'_>, start: &Point, end: &Point) -> bool {
    let way: Vec<f64> = end.x.iter().zip(&start.x).map(|(end, start)| end - start).collect();
    // A variable that f does not depend on may have diverged to no purpose.
    let matters = |&j: &usize| start.gradient(0)[j] != 0.0 || end.gradient(0)[j] != 0.0;
    let length = |ray: &[f64]| largest_of((0..ray.len()).filter(matters).map(|j| ray[j]));
    let unit = unit(largest(&start.x));
    [0.0, 1e-8, 1e-4].map(|share| share * length(&way)).into_iter().any(|small| {
        let mut ray: Vec<_> = way.iter().map(|&d| if d.abs() > small { d } else { 0.0 }).collect();
        let mut passes = 0..PASSES;
        while unblock(problem, end, &mut ray, passes.next().is_some()) {}
        let near = (DISTANCE * unit / length(&ray)).min(1.0);
        let [[_, highest], [lowest, _]] = [near, 1.0].map(|t| slope_at(problem, start, t, &ray));
        length(&ray) > (1e-3 * length(&way)).max(1e4 * unit) && highest < 0.0 && lowest < 0.0
    })
}

/// The least and the most that f's derivative along `ray` may be, at `start` + t·`ray`.
fn slope_at(problem: &Problem<'_>, start: &Point, t: f64, ray: &[f64]) -> [f64; 2] {
    let (point, weights) = (problem.along(start, t, ray), start.objective_alone());
    let Ok(hessian) = problem.hessian(&point.x, &weights) else { return [f64::NAN; 2] };
    let terms = Terms::new(&point, &hessian, &weights, f64::INFINITY).gradient;
    let rounding: f64 = ray.iter().zip(terms).map(|(d, terms)| ROUNDING * d.abs() * terms).sum();
    [-rounding, rounding].map(|error| dot(point.gradient(0), ray) + error)
}

/// Shortens or removes the entries of `ray` that make a constraint rise, and says whether any did.
fn unblock(problem: &Problem<'_>, end: &Point, ray: &mut [f64], shortens: bool) -> bool {
    let mut is_blocked = false;
    for (k, sign) in problem.sides() {
        let terms = || ray.iter().zip(end.gradient(k)).map(|(d, g)| sign * d * g);
        let [rise, fall]: [f64; 2] = [1.0, -1.0].map(|by| terms().map(|t| (by * t).max(0.0)).sum());
        if rise > (1.0 + PARALLEL) * fall {
            let share = if shortens { fall / rise } else { 0.0 };
            update(ray, end.gradient(k), |d, g| if sign * d * g > 0.0 { share * d } else { d });
            is_blocked = true;
        }
    }
    is_blocked
}
