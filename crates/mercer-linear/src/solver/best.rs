//! The weights with the least objective so far. Neither a step on the dual nor one on a smoothed
//! loss has to lower it, so a solver that is stopped returns these and not its last.

use super::Solution;
use crate::Certificate;
use crate::design::dot;
use crate::problem::Problem;

pub(super) struct Best {
    objective: f64,
    weights: Vec<f64>,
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
        mut objective: f64,
    ) {
        let mut scale = 1.0;
        if objective > self.objective {
            let penalty = dot(&weights[..problem.penalised()], weights) / 2.0;
            while scale > 1e-3 {
                let half = scale / 2.0;
                let loss = |row: usize| [problem.terms[row].value(half * scores[row]), 0.0];
                let halved = half * half * penalty + problem.workers.sums(problem.len(), loss)[0];
                if halved >= objective {
                    break;
                }
                (scale, objective) = (half, halved);
            }
        }
        if objective < self.objective {
            self.objective = objective;
            self.weights.clear();
            self.weights.extend(weights.iter().map(|weight| scale * weight));
        }
    }

    /// `last` with the best weights, if it was stopped. Its multipliers keep their bound.
    pub(super) fn improve(self, last: Solution) -> Solution {
        let Certificate { primal_objective, dual_objective, .. } = last.certificate;
        if !(last.status.is_stopped() && self.objective < primal_objective) {
            return last;
        }
        let certificate = Certificate::new(self.objective, self.objective - dual_objective);
        Solution { weights: self.weights, is_implied: false, certificate, ..last }
    }
}
