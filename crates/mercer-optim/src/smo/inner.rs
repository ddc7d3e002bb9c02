//! The inner solver: SMO's steps in pairs and, where they stall, a method with a Cholesky factor.

use mercer_linalg::{InstructionSet, Real};
use mercer_monitor::Monitor;

use super::active_set;
use super::newton::{self, Failure};
use super::pairs::Pairs;
use super::strategy::Strategy;
use super::subproblem::{Outcome, Subproblem};

impl<T: Real> Subproblem<'_, '_, T> {
    /// Brings the violation down to `target` in at most `allowed` steps, and counts those taken.
    pub(super) fn solve(
        &mut self,
        violation: f64,
        target: f64,
        allowed: u64,
        strategy: &mut Strategy,
        monitor: &Monitor<'_>,
    ) -> (Outcome, u64) {
        let is_bounded = || self.bounds.iter().all(|(lower, upper)| (upper - lower).is_finite());
        let by_newton = strategy.seems_convex && !self.has_two_sides && is_bounded();
        let patience = strategy.patience(by_newton, self.is_whole);
        let pairs =
            Pairs { problem: self, unit: violation, target, budget: allowed, patience, monitor };
        let (outcome, mut steps) = InstructionSet::current().run(pairs);
        if !matches!(outcome, Outcome::IllConditioned { .. }) {
            return (outcome, steps);
        }
        self.steps_before += steps;
        if by_newton {
            let close = target / if self.is_whole { 100.0 } else { 10.0 };
            let (end, changes) = newton::solve(self, close, allowed - steps, violation, monitor);
            steps += changes;
            self.steps_before += changes;
            match end {
                Ok(basis) => return (Outcome::IllConditioned { basis }, steps),
                Err(Failure::NotConvex) => strategy.seems_convex = false,
                Err(Failure::Stuck) => {}
            }
        }
        let (outcome, pivots) =
            active_set::solve(self, target / 10.0, allowed - steps, violation, monitor);
        (outcome, steps + pivots)
    }
}
