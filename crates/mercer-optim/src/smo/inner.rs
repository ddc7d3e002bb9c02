//! The inner solver: SMO's steps in pairs and, where they stall, a method with a Cholesky factor.

use mercer_linalg::{InstructionSet, Real};

use super::active_set;
use super::newton::{self, Failure};
use super::pairs::Pairs;
use super::strategy::Strategy;
use super::subproblem::{Goal, Outcome, Subproblem};

impl<T: Real> Subproblem<'_, '_, T> {
    /// Works towards `goal`, and counts the steps.
    pub(super) fn solve(&mut self, goal: Goal<'_>, strategy: &mut Strategy) -> (Outcome, u64) {
        let is_bounded = || self.bounds.iter().all(|(lower, upper)| (upper - lower).is_finite());
        let by_newton = strategy.seems_convex && !self.has_two_sides && is_bounded();
        let patience = strategy.patience(by_newton, self.is_whole);
        let pairs = Pairs { problem: self, goal, patience };
        let (outcome, mut steps) = InstructionSet::current().run(pairs);
        if !matches!(outcome, Outcome::IllConditioned { .. }) {
            return (outcome, steps);
        }
        self.steps_before += steps;
        let Goal { target, budget, .. } = goal;
        let closer = |by: f64, steps| Goal { target: target / by, budget: budget - steps, ..goal };
        if by_newton {
            let factor = if self.is_whole { 100.0 } else { 10.0 };
            let (end, changes) = newton::solve(self, closer(factor, steps));
            steps += changes;
            self.steps_before += changes;
            match end {
                Ok(basis) => return (Outcome::IllConditioned { basis }, steps),
                Err(Failure::NotConvex) => strategy.seems_convex = false,
                Err(Failure::Stuck) => {}
            }
        }
        let (outcome, pivots) = active_set::solve(self, closer(10.0, steps));
        (outcome, steps + pivots)
    }
}
