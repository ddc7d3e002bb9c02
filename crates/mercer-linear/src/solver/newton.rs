//! Newton's method on the primal, for any loss under the L2 penalty.
//!
//! The gradient is w − Xᵀβ and the Hessian I + XᵀDX, where β and D hold each row's derivative and
//! curvature. Keerthi and DeCoste, "A modified finite Newton method for fast solution of large scale
//! linear SVMs" (2005). A loss with a corner is [smoothed](super::smoothing) first.

use mercer_monitor::Status;

use super::best::Best;
use super::direction::Directions;
use super::run::{Plateau, Run, better};
use super::smoothing::Smoothed;
use super::{Solution, line_search};
use crate::certificate::Iterate;
use crate::design::{add, dot};
use crate::problem::Problem;

/// `beta`, if given, is a guess at the multipliers.
pub(super) fn solve(
    problem: &Problem,
    mut weights: Vec<f64>,
    beta: Option<Vec<f64>>,
    run: &mut Run,
    best: &mut Best,
) -> Solution {
    let mut loss = Smoothed::new(problem, beta);
    let mut directions = Directions::new(problem, run.monitor.limits().memory);
    let (mut plateau, is_implied) = (Plateau::new(), loss.is_exact());
    loop {
        let scores = &problem.scores(&weights);
        let (beta, mut curvatures) = loss.all_derivatives(scores);
        let combination = &problem.combine(&beta);
        let iterate = Iterate { weights: &weights, scores, beta: &beta, combination, is_implied };
        let certificate = problem.evaluate(iterate);
        best.offer(problem, &weights, scores, certificate.primal_objective);
        let stop = better(run.check(certificate), run.gradient_rule.check(problem, iterate));
        if let Some(status) = stop.or_else(|| plateau.check(certificate)) {
            return Solution { weights, beta, is_implied, certificate, status };
        }

        let mut descent = negative_gradient(problem, &weights, combination);
        if loss.is_exhausted(&beta, scores, dot(&descent, &descent) / 2.0) {
            loss.recentre(beta.clone());
            let updated;
            (updated, curvatures) = loss.all_derivatives(scores);
            descent = negative_gradient(problem, &weights, &problem.combine(&updated));
        }
        let found = directions.find(&descent, &curvatures, run).and_then(|direction| {
            let moves = problem.scores(&direction);
            let penalised = &direction[..problem.penalised()];
            let (along, length) = (dot(penalised, &weights), dot(penalised, penalised));
            let step = line_search::search(dot(&descent, &direction), 1.0, |step| {
                let [first, second] = loss.along(scores, &moves, step);
                [along + step * length - first, length + second]
            });
            if step.is_finite() { Ok((step, direction)) } else { Err(Status::PrecisionLimit) }
        });
        match found.and_then(|found| run.end_step().map(|()| found)) {
            Ok((step, direction)) => add(step, &direction, &mut weights),
            Err(status) => return Solution { weights, beta, is_implied, certificate, status },
        }
    }
}

/// Xᵀβ − w.
fn negative_gradient(problem: &Problem, weights: &[f64], combination: &[f64]) -> Vec<f64> {
    let mut descent = combination.to_vec();
    add(-1.0, &weights[..problem.penalised()], &mut descent);
    descent
}
