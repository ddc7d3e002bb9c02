//! One run along the path: judge the point, decide whether to stop, step.

use mercer_monitor::{Monitor, Status};

use super::certificate::{Certificate, Criterion, FAR};
use super::incumbent::Incumbent;
use super::merit::{self, Step};
use super::path::Path;
use super::problem::{Point, Problem, unit};
use crate::vectors::{dot, largest};

/// Fruitless iterations, one after another, before a run is given up.
const PATIENCE: u64 = 20;
/// Iterations of a run, where the monitor sets no limit on them.
const ITERATIONS: u64 = 500;
/// A point this many times as far out as the start is taken to be at infinity.
const HORIZON: f64 = 1e20;

/// Where a run ended.
pub(super) struct End {
    pub(super) status: Status,
    pub(super) point: Point,
    pub(super) weights: Vec<f64>,
    pub(super) dual: f64,
    /// Those of earlier runs too.
    pub(super) iterations: u64,
    /// The function that was last seen not to be finite.
    pub(super) non_finite: usize,
}

impl End {
    /// An end with no step taken and nothing proved.
    pub(super) fn at(point: Point, status: Status, iterations: u64) -> Self {
        let weights = (0..point.values.len()).map(|k| f64::from(k == 0)).collect();
        let non_finite = point.non_finite().unwrap_or(0);
        Self { status, point, weights, dual: f64::NEG_INFINITY, iterations, non_finite }
    }

    /// Whether the user's limits or observer ended the run.
    pub(super) fn is_interrupted(&self, monitor: &Monitor<'_>) -> bool {
        matches!(self.status, Status::TimeLimit | Status::Cancelled)
            || (self.status == Status::IterationLimit && monitor.limits().iterations.is_some())
    }

    fn not_finite(&mut self, function: usize) -> Status {
        self.non_finite = function;
        Status::NotFinite
    }
}

/// Runs from `start`, where every function is finite, after `iterations` of earlier runs. With
/// `may_give_up`, it gives up early on constraints that it is not getting to hold.
pub(super) fn follow(
    problem: &Problem<'_>,
    start: Point,
    tolerance: f64,
    may_give_up: bool,
    iterations: u64,
    best: &mut Incumbent,
    monitor: &Monitor<'_>,
) -> End {
    let mut end = End::at(start, Status::NotFinite, iterations);
    let Ok(hessian) = problem.hessian(&end.point.x, &end.weights) else { return end };
    let criterion = Criterion::new(tolerance, &end.point, &hessian);
    let mut path = Path::new(problem, end.point.clone(), &hessian);
    end.status =
        iterate(&mut path, criterion, StallCounter::new(may_give_up), &mut end, best, monitor)
            .err()
            .unwrap_or(Status::Optimal);
    let has_stalled = end.status != Status::Optimal && !end.is_interrupted(monitor);
    if has_stalled
        && has_diverged(&path.point, &end, FAR)
        && is_inside(problem, &path.point, &end.point)
    {
        end.status = Status::Unbounded;
    }
    End { point: path.point, ..end }
}

/// Steps until the certificate holds. Meanwhile `end` keeps the start as its point.
fn iterate(
    path: &mut Path<'_>,
    criterion: Criterion,
    mut stalls: StallCounter,
    end: &mut End,
    best: &mut Incumbent,
    monitor: &Monitor<'_>,
) -> Result<(), Status> {
    let limit = monitor.limits().iterations.unwrap_or(end.iterations + ITERATIONS);
    let (mut stall, mut has_tightened) = (Status::PrecisionLimit, false);
    loop {
        let hessian =
            path.problem.hessian(&path.point.x, &path.weights).map_err(|k| end.not_finite(k))?;
        if !path.factor(&hessian) {
            return Err(Status::PrecisionLimit);
        }
        let mut direction = path.direction();
        let certificate = criterion.certify(path.problem, &path.point, &hessian, &direction);
        (end.dual, end.weights) = (certificate.dual, certificate.weights.clone());
        best.offer(path.problem, &path.point, &end.weights);
        if certificate.excess <= 1.0 {
            return Ok(());
        } else if has_diverged(&path.point, end, HORIZON) {
            return Err(Status::Unbounded);
        } else if end.iterations >= limit {
            return Err(Status::IterationLimit);
        } else if stalls.has_given_up() {
            return Err(stall);
        }
        monitor.advance(1, certificate.excess * criterion.tolerance)?;
        end.iterations += 1;

        let is_centred = path.is_centred(&direction);
        // Stationarity may only need Newton's method to be left to settle.
        has_tightened = is_centred && !(has_tightened && certificate.is_near);
        if has_tightened {
            path.tighten(&direction, certificate.least_gap);
            direction = path.direction();
        }
        let step = merit::search(path, &direction, certificate.noise)
            .map_err(|non_finite| non_finite.map_or(stall, |k| end.not_finite(k)))?;
        stall = step.non_finite.map_or(Status::PrecisionLimit, |k| end.not_finite(k));
        stalls.record(&certificate, &step, is_centred);
        path.take(&direction, step);
    }
}

/// Whether x is past `horizon`, with f still falling.
fn has_diverged(point: &Point, End { point: start, dual, .. }: &End, horizon: f64) -> bool {
    let fall = start.values[0] - point.values[0];
    let to_come = (point.values[0] - dual).min(-dot(point.gradient(0), &point.x));
    largest(&point.x) > horizon * unit(largest(&start.x)) && fall > 0.0 && to_come > 1e-3 * fall
}

/// Whether no affine inequality lies ahead on the way from `start` to `point`.
fn is_inside(problem: &Problem<'_>, point: &Point, start: &Point) -> bool {
    let approaches = |k| match [start, point].map(|at| problem.distance(at, k)) {
        [Some(before), Some(now)] => before - now > 1e-6 * largest(&point.x),
        _ => false,
    };
    !problem.inequalities.clone().any(approaches)
}

/// Counts fruitless iterations.
struct StallCounter {
    may_give_up: bool,
    least_excess: f64,
    /// Since the merit or the certificate improved.
    idle: u64,
    /// Since the point was near the path, or took a long step toward it.
    off_centre: u64,
}

impl StallCounter {
    fn new(may_give_up: bool) -> Self {
        Self { may_give_up, least_excess: f64::INFINITY, idle: 0, off_centre: 0 }
    }

    fn record(
        &mut self,
        &Certificate { excess, noise, .. }: &Certificate,
        step: &Step,
        is_centred: bool,
    ) {
        let has_gained = step.gain > noise || excess < 0.9 * self.least_excess;
        self.least_excess = self.least_excess.min(excess);
        self.idle = if has_gained { 0 } else { self.idle + 1 };
        self.off_centre = if is_centred || step.length > 0.5 { 0 } else { self.off_centre + 1 };
    }

    fn has_given_up(&self) -> bool {
        self.idle > PATIENCE || (self.may_give_up && self.off_centre > PATIENCE)
    }
}
