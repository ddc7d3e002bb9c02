//! When to stop: the tolerance, the user's limits, and progress that has died away.

use mercer_monitor::{Monitor, Status};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::checkpoints::Checkpoints;
use super::gradient_rule::GradientRule;
use crate::design::Packed;
use crate::settings::Settings;
use crate::{Certificate, Error, Part};

/// One problem's share of a fit.
pub(crate) struct Run<'a> {
    pub(super) monitor: &'a Monitor<'a>,
    pub(super) tolerance: f64,
    pub(super) gradient_rule: GradientRule,
    pub(super) random: Xoshiro256PlusPlus,
    pub(super) iterations: u64,
    pub(super) checkpoints: Checkpoints,
    /// Whether the iteration limit came within a round. The last point then gives only the dual bound.
    pub(super) is_cut_short: bool,
    /// The last relative gap.
    gap: f64,
}

impl<'a> Run<'a> {
    pub(crate) fn new(settings: &Settings, monitor: &'a Monitor<'a>) -> Self {
        let (tolerance, random) = (settings.tolerance, SeedableRng::seed_from_u64(settings.seed));
        let gradient_rule = GradientRule { tolerance: settings.gradient_tolerance, goal: None };
        Self {
            monitor,
            tolerance,
            gradient_rule,
            random,
            iterations: 0,
            checkpoints: Checkpoints::default(),
            is_cut_short: false,
            gap: f64::INFINITY,
        }
    }

    /// The status to stop with at this certificate, if any.
    pub(super) fn check(&mut self, certificate: Certificate) -> Option<Status> {
        self.gap = certificate.relative_gap();
        if !(certificate.primal_objective + certificate.duality_gap).is_finite() {
            Some(Status::PrecisionLimit)
        } else if self.gap <= self.tolerance && !self.is_cut_short {
            Some(Status::Optimal)
        } else {
            self.advance(0).err()
        }
    }

    /// The status that an estimate gave, unless the true certificate belies it.
    pub(super) fn confirmed(&self, status: Status, certificate: Certificate) -> Status {
        let is_met = certificate.relative_gap() <= self.tolerance;
        if status == Status::Optimal && !is_met { Status::PrecisionLimit } else { status }
    }

    /// Counts iterations that are done, and fails if there may be no more.
    pub(super) fn advance(&mut self, iterations: u64) -> Result<(), Status> {
        self.iterations += iterations;
        self.monitor.advance(iterations, self.gap)?;
        let is_exhausted =
            self.monitor.limits().iterations.is_some_and(|most| self.iterations >= most);
        if is_exhausted { Err(Status::IterationLimit) } else { Ok(()) }
    }

    /// Counts one of Newton's steps, and fails if a stop leaves no time to measure where it leads.
    /// Otherwise the next check reports any limit, with the certificate of the new point.
    pub(super) fn end_step(&mut self) -> Result<(), Status> {
        self.advance(1).or_else(|_| self.monitor.may_measure())
    }

    /// The gap at which a round of coordinate descent ends, and all the rows are looked at again.
    pub(super) fn round_goal(&self, start: Certificate) -> f64 {
        (self.tolerance * start.dual_objective).max(0.01 * start.duality_gap)
    }

    /// Counts a pass of coordinate descent that has led to `weights`, and says whether its round
    /// ends: as it `is_due` to, or at a stop.
    pub(super) fn ends_round(&mut self, is_due: bool, weights: &[f64], rows: &Packed) -> bool {
        let stop = self.advance(1).err();
        if self.monitor.limits().iterations.is_some() {
            self.checkpoints.offer(self.iterations, weights, rows);
        }
        self.is_cut_short = !is_due && stop == Some(Status::IterationLimit);
        is_due || stop.is_some()
    }

    pub(super) fn finish(
        self,
        status: Status,
        certificate: Certificate,
        beta: &[f64],
    ) -> Result<Part, Error> {
        self.monitor.finish_problem();
        certificate.dual_objective.is_finite().then_some(()).ok_or(Error::Overflow)?;
        let support_vectors = beta.iter().filter(|&&beta| beta != 0.0).count();
        Ok(Part { status, certificate, iterations: self.iterations, support_vectors })
    }
}

/// The better of two reasons to stop.
pub(super) fn better(first: Option<Status>, second: Option<Status>) -> Option<Status> {
    first.into_iter().chain(second).min()
}

/// How exactly to solve for a direction after so many Newton steps. Rough ones serve at first, but
/// on a badly conditioned problem they zigzag.
pub(super) fn tightened(forcing: f64, steps: usize) -> f64 {
    forcing * 0.8f64.powi(steps.saturating_sub(20).min(50) as i32)
}

/// The work of one pass over every vector, in entries. A vector has a cost of its own.
pub(super) fn sweep_work(rows: &Packed) -> usize {
    rows.stored() + ROW_WORK * rows.len()
}

pub(super) const ROW_WORK: usize = 8;

/// Notices when coordinate descent stalls: much work, and the gap has not fallen by some factor.
pub(super) struct Stall {
    factor: f64,
    patience: usize,
    spent: usize,
    gap: f64,
}

impl Stall {
    pub(super) fn new(factor: f64, sweeps: usize, rows: &Packed) -> Self {
        Self { factor, patience: sweeps * sweep_work(rows), spent: 0, gap: f64::INFINITY }
    }

    /// For a solver that has no other to turn to. Small problems get more sweeps, as they are cheap.
    pub(super) fn patient(rows: &Packed) -> Self {
        Self::new(0.5, (30_000_000 / sweep_work(rows)).max(500), rows)
    }

    /// The most work to do between two measurements of the gap.
    pub(super) fn round(&self, rows: &Packed) -> usize {
        (self.patience / 2).min(20 * sweep_work(rows))
    }

    pub(super) fn spend(&mut self, work: usize) {
        self.spent = self.spent.saturating_add(work);
    }

    pub(super) fn check(&mut self, certificate: Certificate) -> Option<Status> {
        if certificate.duality_gap < self.factor * self.gap {
            (self.gap, self.spent) = (certificate.duality_gap, 0);
        }
        let is_rounding = certificate.relative_gap() < 1e-13;
        let status = if is_rounding { Status::PrecisionLimit } else { Status::IterationLimit };
        (self.spent >= self.patience).then_some(status)
    }
}

/// Notices when Newton's method has nothing more to give.
pub(super) struct Plateau {
    objective: f64,
    gap: f64,
    idle_steps: usize,
    steps: usize,
}

impl Plateau {
    const MAX_IDLE_STEPS: usize = 40;
    const MAX_STEPS: usize = 2000;

    pub(super) fn new() -> Self {
        Self { objective: f64::INFINITY, gap: f64::INFINITY, idle_steps: 0, steps: 0 }
    }

    pub(super) fn check(&mut self, certificate: Certificate) -> Option<Status> {
        (self.steps, self.idle_steps) = (self.steps + 1, self.idle_steps + 1);
        if certificate.primal_objective < (1.0 - 1e-12) * self.objective {
            (self.objective, self.idle_steps) = (certificate.primal_objective, 0);
        }
        if certificate.duality_gap < 0.9 * self.gap {
            (self.gap, self.idle_steps) = (certificate.duality_gap, 0);
        }
        let is_idle = self.idle_steps > Self::MAX_IDLE_STEPS;
        let is_exhausted = self.steps > Self::MAX_STEPS;
        is_idle.then_some(Status::PrecisionLimit).or(is_exhausted.then_some(Status::IterationLimit))
    }
}
