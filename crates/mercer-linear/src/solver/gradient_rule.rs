//! LIBLINEAR's rule for Newton's method: stop when the gradient is a small share of what it is at 0.
//!
//! It is quicker met than a gap, and proves less, so its status is `Stationary` and not `Optimal`.

use mercer_monitor::Status;

use crate::Penalty;
use crate::certificate::Evidence;
use crate::problem::Problem;

pub(super) struct GradientRule {
    tolerance: Option<f64>,
    goal: Option<f64>,
}

impl GradientRule {
    pub(super) fn new(tolerance: Option<f64>) -> Self {
        Self { tolerance, goal: None }
    }

    /// A loss with a corner has no gradient, and never meets it.
    pub(super) fn verdict(&mut self, problem: &Problem, at: Evidence<'_>) -> Option<Status> {
        let tolerance = self.tolerance.filter(|_| at.is_implied)?;
        let size = norm(problem, at.weights, at.combination);
        let goal = *self.goal.get_or_insert_with(|| {
            let is_at_zero = at.weights.iter().all(|&weight| weight == 0.0);
            tolerance * rarer_share(problem) * if is_at_zero { size } else { norm_at_zero(problem) }
        });
        (size <= goal && goal.is_finite()).then_some(Status::Stationary)
    }
}

/// Under L2, the gradient's length. Under L1, the least 1-norm of a subgradient.
fn norm(problem: &Problem, weights: &[f64], pulls: &[f64]) -> f64 {
    let price = |at: usize| f64::from(at < problem.penalised());
    let entries = (0..weights.len()).map(|at| (weights[at], pulls[at], price(at)));
    match problem.objective.penalty {
        Penalty::L2 => {
            entries.map(|(w, pull, price)| (price * w - pull).powi(2)).sum::<f64>().sqrt()
        }
        Penalty::L1 => entries.map(|(w, pull, price)| violation(w, pull, price)).sum(),
    }
}

/// The distance from `pull` to the subgradient of `price`·|weight|.
pub(super) fn violation(weight: f64, pull: f64, price: f64) -> f64 {
    if weight == 0.0 {
        (pull.abs() - price).max(0.0)
    } else {
        (pull - price.copysign(weight)).abs()
    }
}

fn norm_at_zero(problem: &Problem) -> f64 {
    let (beta, _) = problem.slopes(&vec![0.0; problem.len()]);
    norm(problem, &vec![0.0; problem.width()], &problem.combine(&beta))
}

/// The share of the rows that the rarer side has, so that a rare class is not lost. 1 for a regression.
fn rarer_share(problem: &Problem) -> f64 {
    let positives = problem.terms.iter().filter(|term| term.high.is_infinite()).count();
    let rarer = positives.min(problem.len() - positives);
    if rarer == 0 { 1.0 } else { rarer as f64 / problem.len() as f64 }
}
