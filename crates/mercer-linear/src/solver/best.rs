//! The weights with the least objective so far. Neither a step on the dual nor one on a smoothed
//! loss has to lower it, so a solver that is stopped returns these and not its last.

use super::Solution;
use crate::Certificate;
use crate::design::dot;
use crate::problem::Problem;

pub(super) struct Best {
    pub(super) objective: f64,
    pub(super) weights: Vec<f64>,
}

impl Best {
    pub(super) const NONE: Self = Self { objective: f64::INFINITY, weights: Vec::new() };

    /// Takes `weights`, under the L2 penalty, if their `objective` is the least. If not they have
    /// often overshot, so they are halved for as long as that lowers it.
    pub(super) fn offer(
        &mut self,
        problem: &Problem,
        weights: &[f64],
        scores: &[f64],
        objective: f64,
    ) {
        match objective > self.objective {
            true => self.keep(weights, best_scale(problem, weights, scores)),
            false => self.keep(weights, (1.0, objective)),
        }
    }

    /// These are always halved, so that what each gives does not depend on the others.
    pub(super) fn offer_checkpoint(&mut self, problem: &Problem, weights: &[f64]) {
        self.keep(weights, best_scale(problem, weights, &problem.scores(weights)));
    }

    fn keep(&mut self, weights: &[f64], (scale, objective): (f64, f64)) {
        if objective < self.objective {
            self.objective = objective;
            self.weights.clear();
            self.weights.extend(weights.iter().map(|weight| scale * weight));
        }
    }

    /// `last` with the best weights, if it was stopped. Its multipliers keep their bound.
    pub(super) fn improve(self, last: Solution) -> Solution {
        let Certificate { primal_objective, dual_objective, .. } = last.certificate;
        let is_other = self.objective.is_finite() && self.objective != primal_objective;
        if !(last.status.is_stopped() && is_other) {
            return last;
        }
        let certificate = Certificate::new(self.objective, self.objective - dual_objective);
        Solution { weights: self.weights, is_implied: false, certificate, ..last }
    }
}

/// The scale of 1, ½, ¼, … past which halving the weights stops lowering the objective, and that
/// objective.
fn best_scale(problem: &Problem, weights: &[f64], scores: &[f64]) -> (f64, f64) {
    let penalty = dot(&weights[..problem.penalised()], weights) / 2.0;
    let at = |scale: f64| {
        let loss = |row: usize| [problem.terms[row].value(scale * scores[row]), 0.0];
        (scale, scale * scale * penalty + problem.workers.sums(problem.len(), loss)[0])
    };
    let mut best = at(1.0);
    while best.0 > 1e-3
        && let halved = at(best.0 / 2.0)
        && halved.1 < best.1
    {
        best = halved;
    }
    best
}
