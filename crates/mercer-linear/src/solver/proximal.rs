//! The proximal Newton method, for any smooth loss under the L1 penalty.
//!
//! Each step minimises ‖w‖₁ plus the loss's [quadratic model](super::quadratic), over the weights
//! that are not 0 or want to leave it, and then searches along the line. Yuan, Ho and Lin, "An
//! improved GLMNET for L1-regularized logistic regression" (2012).

use super::Solution;
use super::gram::Gram;
use super::quadratic::{ByColumns, Explicit, Subproblem};
use super::run::{Plateau, Run};
use crate::certificate::Evidence;
use crate::design::{add, dot};
use crate::problem::Problem;

pub(super) fn solve(problem: &Problem, mut weights: Vec<f64>, run: &mut Run) -> Solution {
    let (design, mut gram, mut plateau) = (problem.design, None, Plateau::new());
    loop {
        let scores = &problem.scores(&weights);
        let (beta, curvatures) = problem.slopes(scores);
        let pulls = &problem.combine(&beta);
        let evidence = Evidence {
            weights: &weights,
            scores,
            beta: &beta,
            combination: pulls,
            is_implied: true,
        };
        let certificate = problem.judge(evidence);
        if let Some(status) = run.verdict(certificate).or_else(|| plateau.verdict(certificate)) {
            return Solution { weights, beta, is_implied: true, certificate, status };
        }

        let mut subproblem = Subproblem::new(&weights, pulls, problem.penalised());
        if let Some(columns) = &design.columns {
            subproblem.solve(ByColumns::new(columns, &curvatures, subproblem.features()), run);
        } else {
            let gram = gram.get_or_insert_with(|| Gram::new(&design.rows));
            gram.update(&design.rows, &curvatures, problem.team);
            subproblem.solve(Explicit::new(gram, subproblem.features()), run);
        }
        let direction = subproblem.direction(&weights);
        let step = search(problem, evidence, &direction, certificate.primal_objective);
        add(step, &direction, &mut weights);
        // The next verdict reports any limit, with the certificate of the new point.
        let _ = run.advance(1);
    }
}

/// The first of 1, ½, ¼, … that gains a share of what the model promised.
fn search(problem: &Problem, at: Evidence<'_>, direction: &[f64], objective: f64) -> f64 {
    let moves = problem.scores(direction);
    let penalty = |step: f64| -> f64 {
        let pairs = at.weights.iter().zip(direction).take(problem.penalised());
        pairs.map(|(weight, change)| (weight + step * change).abs()).sum()
    };
    let promise = penalty(1.0) - penalty(0.0) - dot(at.combination, direction);
    let is_enough = |&step: &f64| {
        let value =
            |row: usize| [problem.terms[row].value(at.scores[row] + step * moves[row]), 0.0];
        let reached = penalty(step) + problem.team.sums(problem.len(), value)[0];
        // The gap still falls after the objective's gains are lost in its rounding.
        reached <= objective * (1.0 + 1e-13) + 0.01 * step * promise
    };
    (0..60).map(|halvings| 0.5f64.powi(halvings)).find(is_enough).unwrap_or(0.0)
}
