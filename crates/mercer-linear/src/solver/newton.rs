//! Newton's method on the primal, for any loss under the L2 penalty.
//!
//! The gradient is w − Xᵀβ and the Hessian I + XᵀDX, where β and D hold each row's slope and
//! curvature. Keerthi and DeCoste, "A modified finite Newton method for fast solution of large scale
//! linear SVMs" (2005). A loss with a corner is [smoothed](super::smoothing) first.

use mercer_monitor::Status;

use super::best::Best;
use super::direction::Directions;
use super::run::{Plateau, Run, better};
use super::smoothing::Smoothed;
use super::{Solution, line_search};
use crate::certificate::Evidence;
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
        let (beta, mut curvatures) = loss.all_slopes(scores);
        let combination = &problem.combine(&beta);
        let evidence = Evidence { weights: &weights, scores, beta: &beta, combination, is_implied };
        let certificate = problem.judge(evidence);
        best.offer(problem, &weights, scores, certificate.primal_objective);
        let verdict =
            better(run.verdict(certificate), run.gradient_rule.verdict(problem, evidence));
        if let Some(status) = verdict.or_else(|| plateau.verdict(certificate)) {
            return Solution { weights, beta, is_implied, certificate, status };
        }

        let mut descent = downhill(problem, &weights, combination);
        if loss.is_spent(&beta, scores, dot(&descent, &descent) / 2.0) {
            loss.sharpen(beta.clone());
            let sharper;
            (sharper, curvatures) = loss.all_slopes(scores);
            descent = downhill(problem, &weights, &problem.combine(&sharper));
        }
        let direction = match directions.find(&descent, &curvatures, run) {
            Ok(direction) => direction,
            Err(status) => return Solution { weights, beta, is_implied, certificate, status },
        };
        let step = search(problem, &loss, &weights, scores, &direction, dot(&descent, &direction));
        if !step.is_finite() {
            let status = Status::PrecisionLimit;
            return Solution { weights, beta, is_implied, certificate, status };
        }
        add(step, &direction, &mut weights);
        // The next verdict reports any limit, with the certificate of the new point.
        let _ = run.advance(1);
    }
}

/// The negative gradient.
fn downhill(problem: &Problem, weights: &[f64], combination: &[f64]) -> Vec<f64> {
    let mut descent = combination.to_vec();
    add(-1.0, &weights[..problem.penalised()], &mut descent);
    descent
}

/// How far to go along `direction`, where the objective falls at the rate `fall`.
fn search(
    problem: &Problem,
    loss: &Smoothed,
    weights: &[f64],
    scores: &[f64],
    direction: &[f64],
    fall: f64,
) -> f64 {
    let moves = problem.scores(direction);
    let penalised = &direction[..problem.penalised()];
    let (along, length) = (dot(penalised, weights), dot(penalised, penalised));
    line_search::search(fall, 1.0, |step| {
        let [pull, bend] = problem.team.sums(problem.len(), |row| {
            let (beta, curvature) = loss.slopes(row, scores[row] + step * moves[row]);
            [beta * moves[row], curvature * moves[row] * moves[row]]
        });
        [along + step * length - pull, length + bend]
    })
}
