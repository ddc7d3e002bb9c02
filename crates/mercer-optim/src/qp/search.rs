//! The interior-point method's loop, and the best point that it has seen.

use mercer_monitor::Status;

use super::budget::Budget;
use super::equilibration::Equilibration;
use super::kkt_solver::KktSolver;
use super::kkt_system::KktSystem;
use super::point::Point;
use super::polish::polish;
use super::problem::Problem;
use super::residuals::{Errors, Residuals};
use super::sides::Iterate;
use super::start::start;
use super::step::Stepper;
use crate::rank::FEASIBLE;
use crate::vectors::largest;

/// An error that no polish would improve.
const EXACT: f64 = 1e-12;
/// An entry this far below the largest of a direction is no part of it.
const NOISE: f64 = 1e-3;
/// A bound that is more steps away than this will not be reached by stepping.
const OUT_OF_REACH: f64 = 10.0;

pub(super) struct Search<'a> {
    budget: &'a Budget<'a>,
    pub(super) system: KktSystem<'a>,
    residuals: Residuals<'a>,
    stepper: Stepper,
    at: Iterate,
    best: Iterate,
    /// Those of `best`.
    pub(super) least: Errors,
    /// The feasible point with the lowest objective.
    lowest: Point,
    /// Its objective, or infinity.
    least_cost: f64,
}

impl<'a> Search<'a> {
    /// Fails if the budget has no room for a start.
    pub(super) fn new(
        scaled: &'a Problem,
        scaling: &'a Equilibration,
        kkt: &'a mut KktSolver,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Status> {
        budget.factor(0, f64::INFINITY)?;
        let mut system = KktSystem::new(scaled, kkt);
        let at = start(&mut system);
        Ok(Self {
            budget,
            system,
            residuals: Residuals::new(scaled, scaling),
            stepper: Stepper::new(&at),
            best: Iterate { point: Point::origin(scaled), ..at.clone() },
            at,
            least: Errors { primal: f64::INFINITY, dual: f64::INFINITY, gap: f64::INFINITY },
            lowest: Point::origin(scaled),
            least_cost: f64::INFINITY,
        })
    }

    /// Steps until the error is below `target`, or until `patience` steps do not halve it, and says
    /// whether it got there. It can then be run again. Fails if the budget runs out.
    pub(super) fn run(&mut self, target: f64, patience: usize) -> Result<bool, Status> {
        let (mut milestone, mut waited) = (f64::INFINITY, 0);
        loop {
            let errors = self.residuals.measure(&self.at.point);
            let error = errors.worst();
            if error < self.least.worst() {
                self.best.copy_from(&self.at);
                self.least = errors;
            }
            if errors.primal <= FEASIBLE
                && let cost = self.at.point.cost(self.system.problem)
                && cost < self.least_cost
            {
                self.lowest.copy_from(&self.at.point);
                self.least_cost = cost;
            }
            (milestone, waited) =
                if error < milestone / 2.0 { (error, 0) } else { (milestone, waited + 1) };
            if error < target {
                return Ok(true);
            } else if waited > patience || error.is_infinite() {
                return Ok(false);
            }
            self.budget.factor(1, error)?;
            let Self { stepper, system, at, residuals, .. } = self;
            if stepper.step(system, at, residuals, errors, target).is_none() {
                return Ok(false);
            }
        }
    }

    /// What a search that is cut short has to show.
    pub(super) fn incumbent(&self) -> &Point {
        if self.least_cost < f64::INFINITY { &self.lowest } else { &self.best.point }
    }

    /// Where the last step, carried on, would meet a bound, if that is far off.
    pub(super) fn destination(&self) -> Option<Vec<f64>> {
        let (problem, from) = (self.system.problem, &self.at.point);
        let noise = NOISE * largest(&self.stepper.direction.x);
        let clean = |d: &f64| if d.abs() > noise { *d } else { 0.0 };
        let last_step: Vec<_> = self.stepper.direction.x.iter().map(clean).collect();
        let rates = Point::at(problem, &last_step, vec![0.0; problem.size()]).values;
        let steps = self.system.sides.iter().filter_map(|side| {
            let rate = side.sign * rates[side.index];
            (rate > noise).then(|| side.room(&from.values) / rate)
        });
        let steps = steps.fold(f64::INFINITY, f64::min);
        (steps > OUT_OF_REACH && steps.is_finite())
            .then(|| from.x().iter().zip(&last_step).map(|(x, d)| x + steps * d).collect())
    }

    /// The best point, polished if that makes it better.
    pub(super) fn polished(&mut self, target: f64, tolerance: f64) -> (Point, Errors) {
        let (problem, mut point) = (self.system.problem, self.best.point.clone());
        let mut errors = self.least;
        if errors.worst() > EXACT.min(target)
            && self.budget.factor(0, errors.worst()).is_ok()
            && let Some(polished) =
                polish(&mut self.system, self.best.clone(), self.stepper.regularisation)
            && let after = self.residuals.measure(&polished)
            && after.worst() < errors.worst()
        {
            (point, errors) = (polished, after);
        }
        // A user who asked for x ≥ 0 does not expect −10⁻¹⁵.
        if let Some(inside) = point.within_bounds(problem)
            && let after = self.residuals.measure(&inside)
            && after.worst() <= errors.worst().max(tolerance)
        {
            (point, errors) = (inside, after);
        }
        (point, errors)
    }
}
