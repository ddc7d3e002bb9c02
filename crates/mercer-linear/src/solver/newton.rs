//! Newton's method on the primal, for any loss under the L2 penalty.
//!
//! The gradient is w − Xᵀβ and the Hessian I + XᵀDX, where β and D hold each row's slope and
//! curvature. Keerthi and DeCoste, "A modified finite Newton method for fast solution of large scale
//! linear SVMs" (2005). A loss with a corner is [smoothed](super::smoothing) first.

use mercer_monitor::Status;

use super::Solution;
use super::direction::Directions;
use super::run::{Plateau, Run};
use super::smoothing::Smoothed;
use crate::certificate::Evidence;
use crate::design::{add, dot};
use crate::problem::Problem;

/// `beta`, if given, is a guess at the multipliers.
pub(super) fn solve(
    problem: &Problem,
    mut weights: Vec<f64>,
    beta: Option<Vec<f64>>,
    run: &mut Run,
) -> Solution {
    let mut loss = Smoothed::new(problem, beta);
    let mut directions = Directions::new(problem, run.monitor.limits().memory);
    let (mut plateau, is_implied) = (Plateau::new(), loss.is_exact());
    loop {
        let scores = &problem.scores(&weights);
        let (mut beta, mut curvatures) = loss.all_slopes(scores);
        let combination = &problem.combine(&beta);
        let certificate = problem.judge(Evidence {
            weights: &weights,
            scores,
            beta: &beta,
            combination,
            is_implied,
        });
        if let Some(status) = run.verdict(certificate).or_else(|| plateau.verdict(certificate)) {
            return Solution { weights, beta, is_implied, certificate, status };
        }

        let mut descent = downhill(problem, &weights, combination);
        if loss.is_spent(&beta, scores, dot(&descent, &descent) / 2.0) {
            loss.sharpen(beta);
            (beta, curvatures) = loss.all_slopes(scores);
            descent = downhill(problem, &weights, &problem.combine(&beta));
        }
        let direction = directions.find(&descent, &curvatures, run);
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

/// A step at which the objective has nearly stopped falling; at 0 it falls at the rate `fall`.
///
/// This is Newton's method in one variable, kept inside a bracket. It reads only slopes, which stay
/// exact long after differences of the objective have drowned in rounding.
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
    let (mut low, mut step, mut high) = (0.0, 1.0, f64::INFINITY);
    for _ in 0..60 {
        let [pull, bend] = problem.team.sums(problem.len(), |row| {
            let (beta, curvature) = loss.slopes(row, scores[row] + step * moves[row]);
            [beta * moves[row], curvature * moves[row] * moves[row]]
        });
        let slope = along + step * length - pull;
        if slope.is_nan() {
            return f64::NAN;
        } else if (-0.1 * fall..=0.01 * fall).contains(&slope) || fall <= 0.0 {
            return step;
        }
        *if slope < 0.0 { &mut low } else { &mut high } = step;
        let next = step - slope / (length + bend);
        step = if low < next && next < high { next } else { (low + high.min(4.0 * step)) / 2.0 };
    }
    low
}
