//! The loop that every method shares: measure, decide whether to stop, step.

use mercer_monitor::Status;

use super::Rule;
use super::objective::{Objective, Point};

/// The iteration limit, where the monitor limits neither iterations nor time.
const ITERATIONS: u64 = 10_000;
/// A line search that improves neither value nor violation this many times running is lost in rounding.
const PATIENCE: u64 = 200;

/// Where a descent ended, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// `Stationary` if the tolerance is met. Never `Optimal`, since f is not known to be convex.
    pub status: Status,
    /// The point that met the tolerance, or else the lowest one seen.
    pub x: Vec<f64>,
    /// f(x).
    pub value: f64,
    /// The largest entry of x − P(x − ∇f(x)).
    pub violation: f64,
    /// If f is convex, it is at most this far above its minimum. Finite on a bounded set.
    pub gap: f64,
    /// Steps taken, or passes over the terms of a mean.
    pub iterations: u64,
    /// Calls of the function.
    pub evaluations: u64,
}

/// Fails with the reason to stop.
pub(super) type Outcome = Result<(), Status>;

/// A method.
pub(super) trait Step {
    /// Overwrites `to` with the point that follows `from`, evaluated.
    fn step(&mut self, objective: &mut Objective<'_>, from: &Point, to: &mut Point) -> Outcome;
}

/// Takes the method's `rule`, if it follows one instead of searching a line.
pub(super) fn drive(
    method: &mut dyn Step,
    rule: Option<Rule>,
    objective: &mut Objective<'_>,
    start: &[f64],
    tolerance: f64,
) -> Solution {
    // Decoupled decay is no function's gradient, so the lowest point is not the best.
    let keeps_last =
        matches!(rule, Some(Rule::Adam(it)) if it.is_decoupled && it.weight_decay > 0.0);
    let monitor = objective.monitor;
    let (set, limits) = (objective.set, monitor.limits());
    let limit = limits.iterations.or(limits.time.is_none().then_some(ITERATIONS));
    let mut point = Point { x: start.to_vec(), gradient: vec![0.0; start.len()], value: 0.0 };
    set.project_unchecked(&mut point.x);
    objective.evaluate(&mut point, None);
    let (mut next, mut best) = (point.clone(), point.clone());
    let (mut iterations, mut last_gain, mut least_violation) = (0, 0, f64::INFINITY);

    let status = loop {
        if !point.is_finite() && (iterations == 0 || !point.is_unbounded()) {
            break Status::NotFinite;
        }
        let violation = set.violation(&point, &mut next.x);
        if point.value < best.value || violation < least_violation {
            (last_gain, least_violation) = (iterations, violation.min(least_violation));
        }
        if point.value < best.value || violation <= tolerance || keeps_last {
            best.copy_from(&point);
        }
        let may_go_on = monitor.advance(u64::from(iterations > 0), violation);
        if iterations > 0 && point.is_unbounded() {
            break Status::Unbounded;
        } else if violation <= tolerance {
            break Status::Stationary;
        } else if limit == Some(iterations) {
            break Status::IterationLimit;
        } else if rule.is_none() && iterations - last_gain > PATIENCE {
            break Status::PrecisionLimit;
        }
        if let Err(status) = may_go_on.and_then(|()| method.step(objective, &point, &mut next)) {
            break status;
        }
        std::mem::swap(&mut point, &mut next);
        iterations += 1;
    };

    monitor.finish_problem();
    let (violation, gap) = match best.is_finite() {
        true => (set.violation(&best, &mut next.x), set.gap(&best)),
        false => (f64::INFINITY, f64::INFINITY),
    };
    let (Point { x, value, .. }, evaluations) = (best, objective.evaluations);
    Solution { status, x, value, violation, gap, iterations, evaluations }
}
