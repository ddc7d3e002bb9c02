//! One run along the path: test the point, decide whether to stop, step.

use mercer_monitor::{Monitor, Status};

use super::certificate::{Certificate, Criterion, FAR};
use super::curvature::Witness;
use super::merit::{self, Step};
use super::path::Path;
use super::problem::{Point, Problem, unit};
use super::ray;
use crate::vectors::{dot, largest};

/// Fruitless iterations, one after another, before a run is given up.
const PATIENCE: u64 = 20;
/// Iterations of a run, where the monitor sets no limit on them.
const ITERATIONS: u64 = 500;
/// A run ends once x is this many times as far out as the start, with f still falling.
const HORIZON: f64 = 1e20;

/// Where a run ended, or if it stopped short, its best point.
#[derive(Clone)]
pub(super) struct End {
    pub(super) status: Status,
    pub(super) point: Point,
    pub(super) weights: Vec<f64>,
    pub(super) dual: f64,
    /// Those of earlier runs too.
    pub(super) iterations: u64,
    /// The function that was last seen not to be finite.
    pub(super) non_finite: usize,
    pub(super) witness: Option<Witness>,
}

impl End {
    /// An end with no step taken and nothing proved.
    pub(super) fn at(point: Point, status: Status, iterations: u64) -> Self {
        let (weights, non_finite) = (point.objective_alone(), point.non_finite().unwrap_or(0));
        let dual = f64::NEG_INFINITY;
        Self { status, point, weights, dual, iterations, non_finite, witness: None }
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

/// Runs from `start`, where every function is finite, after so many `earlier` iterations. With
/// `may_give_up`, it gives up early on constraints that it is not getting to hold.
pub(super) fn follow(problem: &Problem<'_>, start: &Point, may_give_up: bool, earlier: u64) -> End {
    let mut end = End::at(start.clone(), Status::NotFinite, earlier);
    let Ok(hessian) = problem.hessian(&start.x, &end.weights) else { return end };
    let criterion = Criterion::new(problem.tolerance, start, &hessian);
    let mut path = Path::new(problem, start.clone(), &hessian);
    let mut best = (start.clone(), end.weights.clone());
    let outcome = iterate(&mut path, criterion, may_give_up, &mut end, &mut best);
    end.status = outcome.err().unwrap_or(Status::Optimal);
    let has_stalled = end.status != Status::Optimal && !end.is_interrupted(problem.monitor);
    let is_far = has_stalled && has_diverged(&path.point, &end, FAR);
    if is_far && ray::exists(problem, start, &path.point) {
        end.status = Status::Unbounded;
    }
    if end.status.is_stopped() || end.status == Status::PrecisionLimit {
        (path.point, end.weights) = best;
    }
    End { point: path.point, ..end }
}

/// Steps until the certificate holds. Meanwhile `end` keeps the start as its point.
fn iterate(
    path: &mut Path<'_>,
    criterion: Criterion,
    may_give_up: bool,
    end: &mut End,
    best: &mut (Point, Vec<f64>),
) -> Result<(), Status> {
    let (problem, monitor, mut stalls) = (path.problem, path.problem.monitor, Stalls::default());
    let limit = monitor.limits().iterations.unwrap_or(end.iterations + ITERATIONS);
    let (mut stall, mut has_tightened) = (Status::PrecisionLimit, false);
    loop {
        let hessian =
            problem.hessian(&path.point.x, &path.weights).map_err(|k| end.not_finite(k))?;
        if !path.factor(&hessian) {
            return Err(Status::PrecisionLimit);
        }
        let mut direction = path.direction();
        let certificate = criterion.certify(path, &hessian, &direction);
        (end.dual, end.weights) = (certificate.dual, certificate.weights.clone());
        if problem.rank(&path.point) <= problem.rank(&best.0) {
            *best = (path.point.clone(), end.weights.clone());
        }
        if certificate.excess <= 1.0 {
            return Ok(());
        } else if has_diverged(&path.point, end, HORIZON) {
            return Err(Status::PrecisionLimit);
        } else if end.iterations >= limit {
            return Err(Status::IterationLimit);
        } else if stalls.idle > PATIENCE || (may_give_up && stalls.off_centre > PATIENCE) {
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

/// Counts fruitless iterations.
#[derive(Default)]
struct Stalls {
    least_excess: Option<f64>,
    /// Since the merit or the certificate improved.
    idle: u64,
    /// Since the point was near the path, or took a long step toward it.
    off_centre: u64,
}

impl Stalls {
    fn record(&mut self, certificate: &Certificate, step: &Step, is_centred: bool) {
        let least = self.least_excess.unwrap_or(f64::INFINITY);
        let has_gained = step.gain > certificate.noise || certificate.excess < 0.9 * least;
        self.least_excess = Some(least.min(certificate.excess));
        self.idle = if has_gained { 0 } else { self.idle + 1 };
        self.off_centre = if is_centred || step.length > 0.5 { 0 } else { self.off_centre + 1 };
    }
}
