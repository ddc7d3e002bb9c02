//! The proximal Newton method, for any smooth loss under the L1 penalty.
//!
//! Each step minimises ‖w‖₁ plus the loss's [quadratic model](super::quadratic), over the weights
//! that are not 0 or want to leave it, and then searches along the line. Yuan, Ho and Lin, "An
//! improved GLMNET for L1-regularized logistic regression" (2012).

use super::inner::InnerSolver;
use super::quadratic::Subproblem;
use super::run::{Plateau, Run, better};
use super::smoothing::Smoothed;
use super::{Solution, line_search};
use crate::Certificate;
use crate::certificate::Iterate;
use crate::design::{add, dot};
use crate::problem::Problem;

/// A step no longer than this is refined by an exact search.
const SHORT: f64 = 0.125;
/// A whole step gains half of the predicted decrease on a parabola, and 1 − 1/e on the logistic
/// loss's tail. Past this fraction, twice the step is tried.
const TAIL: f64 = 0.59;

pub(super) fn solve(problem: &Problem, mut weights: Vec<f64>, run: &mut Run) -> Solution {
    let (mut inner_solver, mut plateau) = (InnerSolver::new(problem), Plateau::new());
    let mut scores = problem.scores(&weights);
    let mut objective = objective_at(problem, &weights, |row| scores[row]);
    let mut may_double = true;
    loop {
        let (beta, curvatures) = problem.derivatives(&scores);
        let (combination, is_implied) = (&problem.combine(&beta), true);
        let at =
            Iterate { weights: &weights, scores: &scores, beta: &beta, combination, is_implied };
        // The rows' share of the gap is costly, and cannot matter until the penalty's is small.
        let mut estimate = Certificate::new(objective, problem.evaluate_penalty(at).duality_gap);
        if estimate.relative_gap() <= run.tolerance {
            estimate = problem.evaluate(at);
        }
        let stop = better(run.check(estimate), run.gradient_rule.check(problem, at));
        if let Some(status) = stop.or_else(|| plateau.check(estimate)) {
            // The scores have been updated, not recomputed, and are not taken on trust.
            let certificate = problem.certify(&weights, None);
            let status = run.confirmed(status, certificate);
            return Solution { weights, beta, is_implied, certificate, status };
        }

        let mut subproblem = Subproblem::new(&weights, combination, problem.penalised());
        inner_solver.solve(problem, &mut subproblem, &curvatures, run);
        let direction = subproblem.direction(&weights);
        let moves = problem.scores(&direction);
        let found = search(problem, at, &direction, &moves, objective, &mut may_double);
        if let Some((step, reached)) = found {
            add(step, &direction, &mut weights);
            add(step, &moves, &mut scores);
            objective = reached;
        }
        if let Err(status) = run.end_step() {
            return Solution::without_multipliers(problem, weights, objective, status);
        }
    }
}

fn penalty(problem: &Problem, weights: &[f64]) -> f64 {
    weights[..problem.penalised()].iter().map(|weight| weight.abs()).sum()
}

fn objective_at(problem: &Problem, weights: &[f64], score: impl Fn(usize) -> f64 + Sync) -> f64 {
    let value = |row: usize| [problem.terms[row].value(score(row)), 0.0];
    penalty(problem, weights) + problem.workers.sums(problem.len(), value)[0]
}

/// The first step of 1, ½, ¼, … that gains a fraction of what the model predicted, and its objective.
/// A step of 2 is tried too, until it has once failed.
fn search(
    problem: &Problem,
    at: Iterate<'_>,
    direction: &[f64],
    moves: &[f64],
    objective: f64,
    may_double: &mut bool,
) -> Option<(f64, f64)> {
    let moved = |step: f64| -> Vec<f64> {
        at.weights.iter().zip(direction).map(|(weight, change)| weight + step * change).collect()
    };
    let growth = penalty(problem, &moved(1.0)) - penalty(problem, at.weights);
    let predicted = growth - dot(at.combination, direction);
    let objective_after =
        |step: f64| objective_at(problem, &moved(step), |row| at.scores[row] + step * moves[row]);
    let mut steps =
        (0..60).map(|halvings| 0.5f64.powi(halvings)).map(|step| (step, objective_after(step)));
    // The gap still falls after the objective's gains are lost in its rounding.
    let allowance = objective * (1.0 + 1e-13);
    let (step, reached) =
        steps.find(|&(step, reached)| reached <= allowance + 0.01 * step * predicted)?;
    if *may_double && step == 1.0 && reached - objective < TAIL * predicted {
        let further = objective_after(2.0);
        *may_double = further < reached;
        if *may_double {
            return Some((2.0, further));
        }
    }
    if step > SHORT {
        return Some((step, reached));
    }
    // Some row that the model left out is in the way. Stopping short of it would leave it out again.
    let step = line_search::search(-predicted, step, |step| {
        let [first, second] = Smoothed::new(problem, None).along(at.scores, moves, step);
        let pairs = moved(step).into_iter().zip(direction).take(problem.penalised());
        [pairs.map(|(weight, change)| weight.signum() * change).sum::<f64>() - first, second]
    });
    step.is_finite().then(|| (step, objective_after(step)))
}
