//! A line search for a step s that meets Wolfe's conditions:
//!
//! ```text
//! f(x + s) ≤ f(x) + c₁∇f(x)ᵀs        ∇f(x + s)ᵀs ≥ c₂∇f(x)ᵀs
//! ```
//!
//! Where values differ by rounding alone, gradients stand in for them, as in Hager and Zhang, "A new
//! conjugate gradient method with guaranteed descent and an efficient line search" (2005).

use mercer_monitor::Status;

use super::objective::{Objective, Point};
use crate::vectors::{dot, update};

/// c₁.
pub(super) const DECREASE: f64 = 1e-4;
/// c₂.
const CURVATURE: f64 = 0.9;
/// How much longer to try after a step that is too short.
pub(super) const GROWTH: f64 = 4.0;
/// Enough for a length to cross the range of `f64`.
pub(super) const TRIALS: usize = 600;

/// Why a search failed, given the last point that it refused.
pub(super) fn failure(refused: &Point) -> Status {
    if refused.is_finite() { Status::PrecisionLimit } else { Status::NotFinite }
}

/// Searches P(`from` + t·`direction`) from t = 1. Leaves the point in `to`, and the way there in `step`.
pub(super) fn search(
    objective: &mut Objective<'_>,
    from: &Point,
    direction: &[f64],
    to: &mut Point,
    step: &mut [f64],
) -> Result<(), Status> {
    let (mut too_short, mut length, mut too_long) = (0.0, 1.0, f64::INFINITY);
    let mut status = Status::PrecisionLimit;
    for _ in 0..TRIALS {
        objective.try_step(from, length, direction, to);
        step.copy_from_slice(&to.x);
        update(step, &from.x, |to, from| to - from);
        let (before, after) = (dot(&from.gradient, step), dot(&to.gradient, step));
        let rise = to.value - from.value;
        let falls = rise <= DECREASE * before || (rise <= from.noise() && after <= -0.5 * before);
        let mut share = 0.5;
        if to.is_unbounded() {
            return Ok(());
        } else if to.x == from.x && too_long.is_infinite() {
            too_short = length;
        } else if to.x == from.x {
            break;
        } else if !(to.is_finite() && before < 0.0 && falls) {
            (too_long, status) = (length, failure(to));
            // The lowest point of the parabola through both values and the first slope.
            if too_short == 0.0 && rise > before {
                share = (0.5 * before / (before - rise)).max(0.1).min(share);
            }
        } else if after >= CURVATURE * before
            || too_long - length <= 0.1 * length
            || objective.set.meets_bound(&from.x, &to.x)
        {
            return Ok(());
        } else {
            too_short = length;
        }
        length = (too_short + share * (too_long - too_short)).min(GROWTH * length);
    }
    Err(status)
}
