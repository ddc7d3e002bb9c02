//! The interior-point method's loop, and the best point that it has seen.

use std::cell::Cell;

use mercer_monitor::{Monitor, Status};

use super::certificate::Point;
use super::gauge::Gauge;
use super::kkt::Kkt;
use super::polish::polish;
use super::problem::Problem;
use super::scaling::Units;
use super::sides::Iterate;
use super::springs::Springs;
use super::start::start;
use super::step::Stepper;

/// An error that no polish would improve.
const EXACT: f64 = 1e-12;

/// The limits that all the searches of one solve share.
pub(super) struct Budget<'a> {
    pub(super) monitor: &'a Monitor<'a>,
    pub(super) iterations: Cell<u64>,
}

impl Budget<'_> {
    fn spend(&self, error: f64) -> Result<(), Status> {
        if self.monitor.limits().iterations.is_some_and(|limit| self.iterations.get() >= limit) {
            return Err(Status::IterationLimit);
        }
        self.monitor.advance(1, error)?;
        self.iterations.set(self.iterations.get() + 1);
        Ok(())
    }
}

pub(super) struct Search<'a> {
    springs: Springs<'a>,
    gauge: Gauge<'a>,
    stepper: Stepper,
    tolerance: f64,
    at: Iterate,
    best: Iterate,
    least_error: f64,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        scaled: &'a Problem,
        units: &'a Units,
        kkt: &'a mut Kkt,
        tolerance: f64,
    ) -> Self {
        let mut springs = Springs::new(scaled, kkt);
        let at = start(&mut springs);
        Self {
            springs,
            gauge: Gauge::new(scaled, units),
            stepper: Stepper::new(&at),
            tolerance,
            best: Iterate { point: Point::origin(scaled), ..at.clone() },
            at,
            least_error: f64::INFINITY,
        }
    }

    /// Steps until the tolerance is met. It gives up, as `PrecisionLimit`, where `patience` steps
    /// do not halve the error, and can then be run again.
    pub(super) fn run(&mut self, budget: &Budget<'_>, patience: usize) -> Status {
        let (mut milestone, mut waited) = (f64::INFINITY, 0);
        loop {
            let errors = self.gauge.measure(&self.at.point);
            let error = errors.worst();
            if error < self.least_error {
                self.best.clone_from(&self.at);
                self.least_error = error;
            }
            (milestone, waited) =
                if error < milestone / 2.0 { (error, 0) } else { (milestone, waited + 1) };
            if error <= self.tolerance {
                return Status::Optimal;
            } else if waited > patience || error.is_infinite() {
                return Status::PrecisionLimit;
            } else if let Err(status) = budget.spend(error) {
                return status;
            }
            let Self { stepper, springs, at, gauge, tolerance, .. } = self;
            if stepper.step(springs, at, gauge, errors, *tolerance).is_none() {
                return Status::PrecisionLimit;
            }
        }
    }

    /// The best point, polished if the search ran its course, and the status that it earns.
    pub(super) fn finish(mut self, status: Status) -> (Status, Point) {
        let (problem, mut point) = (self.springs.problem, self.best.point.clone());
        if !matches!(status, Status::Optimal | Status::PrecisionLimit) {
            return (status, point);
        }
        if self.least_error > EXACT.min(self.tolerance)
            && let Some(polished) =
                polish(&mut self.springs, self.best, self.stepper.regularisation)
            && let error = self.gauge.measure(&polished).worst()
            && error < self.least_error
        {
            (point, self.least_error) = (polished, error);
        }
        // A user who asked for x ≥ 0 does not expect −10⁻¹⁵.
        if let Some(inside) = point.within_bounds(problem)
            && self.gauge.measure(&inside).worst() <= self.least_error.max(self.tolerance)
        {
            point = inside;
        }
        (if self.least_error <= self.tolerance { Status::Optimal } else { status }, point)
    }
}
