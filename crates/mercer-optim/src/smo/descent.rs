//! The outer loop: pick a working set, solve it, and bring the gradient up to date.
//!
//! Shrinking is recursion. The variables still active are moved to the front and solved as a
//! smaller problem; the rest then learn the net effect of all that happened there. A large problem
//! begins in the same way, with a sample.

use std::ops::Range;

use mercer_linalg::Real;
use mercer_linalg::threads::with_spinning_workers;
use mercer_monitor::{Monitor, Status};

use super::block::Block;
use super::cache::KernelCache;
use super::gram::{COLUMNS_AT_ONCE, pieces};
use super::selection::Violators;
use super::strategy::Strategy;
use super::subproblem::{Goal, Outcome, Subproblem};
use super::variables::{Extremes, Variables};
use super::{Error, Gram, Smo, Workspace};

/// Descent aims this far inside the tolerance, so that a corrected gradient seldom falls outside.
const HEADROOM: f64 = 0.9;
/// Rounds without a new best violation that count as stagnation, once rounding could be the cause.
const PATIENCE: usize = 50;

/// Why descent ended short of its tolerance.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stop {
    Interrupted(Status),
    Precision,
    Unbounded,
    NotFinite,
}

impl Stop {
    pub(super) fn status(self) -> Result<Status, Error> {
        match self {
            Self::Interrupted(status) => Ok(status),
            Self::Precision => Ok(Status::PrecisionLimit),
            Self::Unbounded => Ok(Status::Infeasible),
            Self::NotFinite => Err(Error::NotFinite),
        }
    }
}

/// Descends in precision `T` until the violation, as that precision sees it, is within the tolerance.
pub(super) struct Descent<'a, T: Real> {
    gram: &'a dyn Gram<T>,
    tolerance: f64,
    monitor: &'a Monitor<'a>,
    most_steps: u64,
    pub(super) variables: &'a mut Variables,
    cache: KernelCache<'a, T>,
    block: Block<'a, T>,
    pub(super) strategy: Strategy,
    is_member: Vec<bool>,
}

impl<'a, T: Real> Descent<'a, T> {
    pub(super) fn new(
        gram: &'a dyn Gram<T>,
        variables: &'a mut Variables,
        settings: &Smo,
        monitor: &'a Monitor<'a>,
        workspace: &'a mut Workspace,
    ) -> Self {
        variables.use_matrix(gram);
        let len = variables.len();
        let strategy = Strategy::new::<T>(gram.cost(), settings, monitor.limits().memory);
        Self {
            gram,
            tolerance: HEADROOM * settings.tolerance,
            monitor,
            most_steps: monitor.limits().iterations.unwrap_or(u64::MAX),
            variables,
            cache: KernelCache::new(gram, &mut workspace.rows, len, strategy.cache_bytes),
            block: Block::new(&mut workspace.block, strategy.largest.min(len)),
            strategy,
            is_member: vec![false; len],
        }
    }

    /// Solves for all the variables.
    pub(super) fn run_from_start(&mut self) -> Result<(), Stop> {
        self.find_gradient_of_warm_start()?;
        self.run()
    }

    /// The same in at most `most_steps`, whatever the iteration limit.
    pub(super) fn run_for(mut self, most_steps: u64) -> Result<(), Stop> {
        self.most_steps = most_steps;
        self.run_from_start()
    }

    /// Solves for all the variables, whose gradient must be known.
    pub(super) fn run(&mut self) -> Result<(), Stop> {
        let (len, tolerance) = (self.variables.len(), self.tolerance);
        if self.strategy.is_shared && self.strategy.working_set_size(len) < len {
            with_spinning_workers(|| self.solve(len, tolerance))
        } else {
            self.solve(len, tolerance)
        }
    }

    /// Solves for the first `len` variables.
    fn solve(&mut self, len: usize, tolerance: f64) -> Result<(), Stop> {
        let (mut members, mut last_steps, mut stagnation) =
            (Vec::new(), None, Stagnation::default());
        if let Some((sample, target)) = self.strategy.sample(self.variables, len, tolerance) {
            self.solve_part(&sample, target)?;
        }
        loop {
            self.variables.rescale(len);
            self.variables.balance_sides(len);
            let size = self.strategy.working_set_size(len);
            let violators =
                Violators::take(self.variables, len, size, size < len && self.strategy.is_shared);
            let (extremes, violation) = (violators.extremes(), violators.extremes().violation());
            if violation <= tolerance {
                return Ok(());
            } else if stagnation.has_stagnated(violation, self.variables.noise()) {
                return Err(Stop::Precision);
            }
            if let Some((band, target)) =
                self.strategy.shrink(self.variables, len, extremes, tolerance, last_steps)
            {
                self.solve_part(&self.variables.active(len, band), target)?;
                (members, last_steps) = (Vec::new(), None);
            } else {
                members = violators.working_set(self.variables, &members, &mut self.is_member);
                let target = self.strategy.target(len, violation, tolerance);
                last_steps = Some(self.improve(len, &members, extremes, target)?);
            }
        }
    }

    /// One round: solves for `members` alone, updates the first `len` gradients, and counts the steps.
    fn improve(
        &mut self,
        len: usize,
        members: &[usize],
        extremes: Extremes,
        target: f64,
    ) -> Result<u64, Stop> {
        let violation = extremes.violation();
        self.monitor.advance(0, violation).map_err(Stop::Interrupted)?;
        let allowed = self.most_steps - self.variables.iterations;
        if allowed == 0 {
            return Err(Stop::Interrupted(Status::IterationLimit));
        }
        self.load_block(len, members);
        let mut subproblem =
            Subproblem::new(&mut self.block, self.variables, members, len, extremes.middle());
        let goal = Goal { violation, target, budget: allowed, monitor: self.monitor };
        let (outcome, steps) = subproblem.solve(goal, &mut self.strategy);
        if !subproblem.block.is_finite {
            return Err(Stop::NotFinite);
        }
        self.variables.iterations += steps;
        let polled = self.monitor.advance(steps, violation);
        self.variables.checkpoints.schedule = subproblem.schedule;
        subproblem.checkpoints.iter().for_each(|beta| self.variables.checkpoint(members, beta));
        let (moved, changes) = self.variables.move_to(members, &subproblem.beta);
        if members.len() == len {
            subproblem.add_sums(&moved, &changes, &mut self.variables.gradient[..len]);
            self.variables.add_error(0..len, &moved, &changes);
        } else {
            self.update_gradient(0..len, &moved, &changes)?;
            self.strategy.note_moved(moved.len(), len);
        }
        polled.map_err(Stop::Interrupted)?;
        match outcome {
            Outcome::Unbounded => return Err(Stop::Unbounded),
            _ if moved.is_empty() && steps < allowed => return Err(Stop::Precision),
            Outcome::IllConditioned { basis } => self.strategy.note_basis(basis),
            Outcome::Settled => {}
        }
        Ok(steps)
    }

    fn load_block(&mut self, len: usize, members: &[usize]) {
        let points = self.variables.points_of(members);
        if points == self.block.points {
            return;
        }
        if self.strategy.fetches_lazily(members.len()) {
            self.block.load_lazily(self.gram, points);
            if members.len() < len {
                let ahead = self.strategy.rows_ahead().min(members.len());
                self.block.fetch(&Vec::from_iter(0..ahead));
            }
        } else {
            self.block.load(points, |points, values, stride| {
                self.cache.block(members, points, values, stride)
            });
        }
    }

    /// Solves for the flagged ones among the first variables, then updates the others' gradients.
    fn solve_part(&mut self, flags: &[bool], tolerance: f64) -> Result<(), Stop> {
        let (len, (active, swaps)) = (flags.len(), self.variables.bring_forward(flags));
        self.cache.swap(&swaps);
        let before = self.variables.in_given_order(&self.variables.beta[..active]);
        if let Err(stop) = self.solve(active, tolerance) {
            self.variables.error[active..len].fill(f64::INFINITY);
            return Err(stop);
        }
        let (moved, changes) = self.variables.changes_since(&before, active);
        self.update_gradient(active..len, &moved, &changes)
    }

    fn find_gradient_of_warm_start(&mut self) -> Result<(), Stop> {
        if self.variables.error.iter().all(|error| error.is_finite()) {
            return Ok(());
        }
        let (support, beta) = self.variables.support();
        self.variables.gradient.copy_from_slice(&self.variables.linear);
        self.variables.error.fill(0.0);
        self.update_gradient(0..self.variables.len(), &support, &beta)
    }

    /// gradientᵢ += Σⱼ K(i, movedⱼ)·changeⱼ for i in `range`.
    pub(super) fn update_gradient(
        &mut self,
        range: Range<usize>,
        moved: &[usize],
        changes: &[f64],
    ) -> Result<(), Stop> {
        self.variables.add_error(range.clone(), moved, changes);
        let Variables { point, gradient, error, .. } = &mut *self.variables;
        for (moved, changes) in moved.chunks(COLUMNS_AT_ONCE).zip(changes.chunks(COLUMNS_AT_ONCE)) {
            for piece in pieces(range.clone(), self.gram.cost()) {
                if let Err(status) = self.monitor.poll() {
                    error[range].fill(f64::INFINITY);
                    return Err(Stop::Interrupted(status));
                }
                self.cache.add_sums(point, piece.clone(), moved, changes, &mut gradient[piece]);
            }
        }
        Ok(())
    }
}

/// Tells when rounding, not the problem, is what keeps the violation up.
#[derive(Default)]
struct Stagnation {
    best: Option<f64>,
    rounds_since_best: usize,
}

impl Stagnation {
    fn has_stagnated(&mut self, violation: f64, noise: f64) -> bool {
        let best = self.best.filter(|&best| best <= violation);
        self.rounds_since_best = best.map_or(0, |_| self.rounds_since_best + 1);
        let best = *self.best.insert(best.unwrap_or(violation));
        !violation.is_finite()
            || violation <= noise
            || (self.rounds_since_best > PATIENCE && best < 100.0 * noise)
    }
}
