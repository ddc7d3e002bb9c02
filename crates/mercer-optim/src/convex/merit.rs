//! A backtracking line search along Newton's direction, on the ℓ₁ merit function
//!
//! ```text
//! f − μ Σ ln sᵢ + Σ pₖ·|fₖ + sₖ − θrₖ|
//! ```
//!
//! With each penalty pₖ above its constraint's multiplier, a short enough step always does (Nocedal and
//! Wright, *Numerical Optimization*, sections 18.3 and 19.4).

use super::path::{Direction, Path};
use super::problem::{Point, unit};
use crate::vectors::largest;

/// The share of a slack that one step may use up.
const TO_BOUNDARY: f64 = 0.995;
/// The most that one step may multiply the size of x by.
const MOST_GROWTH: f64 = 1e3;
/// Penalties are this many times the multipliers. At 2, a curved constraint would refuse whole steps.
const PENALTY_MARGIN: f64 = 1.25;
const HALVINGS: usize = 80;

pub(super) struct Step {
    pub(super) length: f64,
    pub(super) point: Point,
    pub(super) slacks: Vec<f64>,
    /// The fall in merit.
    pub(super) gain: f64,
    /// The function that was not finite at twice the length, if one was not.
    pub(super) non_finite: Option<usize>,
}

/// Fails with the function that was not finite at the shortest step, if one was not.
pub(super) fn search(
    path: &Path<'_>,
    direction: &Direction,
    noise: f64,
) -> Result<Step, Option<usize>> {
    let (problem, from) = (path.problem, &path.point);
    if !largest(&direction.x).is_finite() {
        return Err(None);
    }
    let penalty = |k: usize| {
        let old = path.weights[k].max(path.barrier / path.slacks[k]);
        let old = if problem.inequalities.contains(&k) { old } else { 0.0 };
        PENALTY_MARGIN * direction.weights[k].abs().max(old)
    };
    let room =
        |k: usize| TO_BOUNDARY * path.slacks[k] / (-direction.slacks[k]).max(f64::MIN_POSITIVE);
    let longest = (MOST_GROWTH * unit(largest(&from.x)) / largest(&direction.x)).min(1.0);
    let mut length = problem.inequalities.clone().map(room).fold(longest, f64::min);
    let mut non_finite = None;
    for _ in 0..HALVINGS {
        let (point, mut slacks) = (problem.along(from, length, &direction.x), path.slacks.clone());
        if point.x == from.x && non_finite.is_some() {
            break;
        }
        let mut gain = from.values[0] - point.values[0];
        for k in problem.constraints() {
            let left = path.shifts[k] - point.values[k];
            if problem.inequalities.contains(&k) {
                // The slack that is really left has the better merit, unless it is below both of these.
                let planned = slacks[k] + length * direction.slacks[k];
                slacks[k] =
                    if left >= planned.min(path.barrier / penalty(k)) { left } else { planned };
                gain += path.barrier * (slacks[k] / path.slacks[k]).ln();
            }
            gain += penalty(k) * (path.residual(k).abs() - (slacks[k] - left).abs());
        }
        if point.non_finite().is_none() && gain + noise >= 1e-4 * length * direction.decrement {
            return Ok(Step { length, point, slacks, gain, non_finite });
        }
        non_finite = point.non_finite();
        length *= 0.5;
    }
    Err(non_finite)
}
