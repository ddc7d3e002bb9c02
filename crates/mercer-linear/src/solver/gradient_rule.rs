//! LIBLINEAR's rule for Newton's method: stop when the gradient is a small fraction of what it is at 0.
//!
//! It is quicker met than a gap, and proves less, so its status is `Stationary` and not `Optimal`.

use mercer_monitor::Status;

use crate::Penalty;
use crate::certificate::Iterate;
use crate::problem::Problem;

pub(super) struct GradientRule {
    pub(super) tolerance: Option<f64>,
    pub(super) goal: Option<f64>,
}

impl GradientRule {
    /// A loss with a corner has no gradient, and never meets it.
    pub(super) fn check(&mut self, problem: &Problem, at: Iterate<'_>) -> Option<Status> {
        let tolerance = self.tolerance.filter(|_| at.is_implied)?;
        let size = norm(problem, at.weights, at.combination);
        let goal = *self.goal.get_or_insert_with(|| {
            let mut at_zero = size;
            if at.weights.iter().any(|&weight| weight != 0.0) {
                let (beta, _) = problem.derivatives(&vec![0.0; problem.len()]);
                at_zero = norm(problem, &vec![0.0; problem.width()], &problem.combine(&beta));
            }
            tolerance * minority_fraction(problem) * at_zero
        });
        (size <= goal && goal.is_finite()).then_some(Status::Stationary)
    }
}

/// Under L2, the gradient's length. Under L1, the least 1-norm of a subgradient.
fn norm(problem: &Problem, weights: &[f64], correlations: &[f64]) -> f64 {
    let lambda = |at: usize| f64::from(at < problem.penalised());
    let entries = (0..weights.len()).map(|at| (weights[at], correlations[at], lambda(at)));
    match problem.objective.penalty {
        Penalty::L2 => entries.map(|(w, v, lambda)| (lambda * w - v).powi(2)).sum::<f64>().sqrt(),
        Penalty::L1 => entries.map(|(w, v, lambda)| violation(w, v, lambda)).sum(),
    }
}

/// The distance from `correlation` to the subgradient of `lambda`·|weight|.
pub(super) fn violation(weight: f64, correlation: f64, lambda: f64) -> f64 {
    if weight == 0.0 {
        (correlation.abs() - lambda).max(0.0)
    } else {
        (correlation - lambda.copysign(weight)).abs()
    }
}

/// The smaller class's fraction of the rows, so that a rare class is not lost. 1 for a regression.
fn minority_fraction(problem: &Problem) -> f64 {
    let positives = problem.terms.iter().filter(|term| term.high.is_infinite()).count();
    let rarer = positives.min(problem.len() - positives);
    if rarer == 0 { 1.0 } else { rarer as f64 / problem.len() as f64 }
}
