//! Coordinate descent on the dual, for any loss under the L2 penalty.
//!
//! Maximise −½‖Σ βᵢxᵢ‖² − Σ cᵢℓᵢ*(−βᵢ/cᵢ) in one βᵢ at a time. With w = Σ βᵢxᵢ kept up to date, a
//! step costs one product and one addition of a row. Hsieh, Chang, Lin, Keerthi and Sundararajan,
//! "A dual coordinate descent method for large-scale linear SVM" (2008).

use rand::seq::SliceRandom;

use super::Solution;
use super::best::Best;
use super::run::{ROW_WORK, Run, Stall, sweep_work};
use crate::certificate::Iterate;
use crate::problem::Problem;

/// The slack that makes a row inactive, as a fraction of the largest move of a score in the last pass.
/// A row that is wrongly shrunk comes back in the next round.
const SHRINKING: f64 = 0.15;
/// Data that does not fit the cache is read in order for so many entries, between two jumps.
const RUN: usize = 256;

pub(super) fn solve(
    problem: &Problem,
    mut stall: Stall,
    run: &mut Run,
    best: &mut Best,
) -> Solution {
    let rows = &problem.design.rows;
    let (weights, beta) = (vec![0.0; problem.width()], vec![0.0; problem.len()]);
    let mut descent =
        Descent { problem, weights, beta, active: Vec::new(), threshold: f64::INFINITY };
    loop {
        let Descent { weights, beta, .. } = &descent;
        let scores = &problem.scores(weights);
        let iterate = Iterate { weights, scores, beta, combination: weights, is_implied: false };
        let estimate = problem.evaluate(iterate);
        if !run.is_cut_short {
            best.offer(problem, weights, scores, estimate.primal_objective);
        }
        if let Some(status) = run.check(estimate).or_else(|| stall.check(estimate)) {
            // Rounding has moved w from Σ βᵢxᵢ, which the certificate must not take on trust.
            let combination = &problem.combine(beta);
            let certificate = problem.evaluate(Iterate { combination, ..iterate });
            let status = run.confirmed(status, certificate);
            let Descent { weights, beta, .. } = descent;
            return Solution { weights, beta, is_implied: false, certificate, status };
        }

        descent.activate(scores);
        let (goal, mut work) = (run.round_goal(estimate), sweep_work(rows) / 2);
        loop {
            let (gap, sweep_work) = descent.sweep(run);
            work += sweep_work;
            if run.ends_round(gap <= goal || work >= stall.round(rows), &descent.weights, rows) {
                break;
            }
        }
        stall.spend(work);
        if let Err(status) = run.monitor.may_measure() {
            let Best { weights, objective } = std::mem::replace(best, Best::NONE);
            return Solution::without_multipliers(problem, weights, objective, status);
        }
    }
}

struct Descent<'a> {
    problem: &'a Problem<'a>,
    weights: Vec<f64>,
    beta: Vec<f64>,
    /// The rows whose β may still move.
    active: Vec<u32>,
    /// For shrinking: how far a score is thought able to move yet. A row with more slack is inactive.
    threshold: f64,
}

impl Descent<'_> {
    fn activate(&mut self, scores: &[f64]) {
        let slack = |row: usize| self.problem.terms[row].slack(self.beta[row], scores[row]);
        self.active.clear();
        self.active
            .extend((0..scores.len() as u32).filter(|&row| slack(row as usize) <= self.threshold));
    }

    /// One step for each active row, in a random order. Returns the gap that they had, and the work.
    fn sweep(&mut self, run: &mut Run) -> (f64, usize) {
        const SHRUNK: u32 = u32::MAX;
        let Problem { design, terms, .. } = self.problem;
        let (rows, weights) = (&design.rows, &mut self.weights[..]);

        let mut run_len = (RUN * rows.len()).div_ceil(rows.stored().max(1));
        if rows.is_cached() {
            self.active.shuffle(&mut run.random);
            run_len = usize::MAX;
        }
        let mut runs: Vec<_> = self.active.chunks_mut(run_len).collect();
        runs.shuffle(&mut run.random);

        let (mut gap, mut work, mut largest_move) = (0.0, ROW_WORK, 0.0f64);
        for slot in runs.into_iter().flatten() {
            let row = *slot as usize;
            let (x, term, beta) = (rows.get(row), &terms[row], &mut self.beta[row]);
            let score = x.dot(weights);
            work += x.len() + ROW_WORK;
            let slack = term.slack(*beta, score);
            if slack > 0.0 {
                *slot = if slack > self.threshold { SHRUNK } else { *slot };
                continue;
            }
            let (next, row_gap) = term.step(*beta, score, design.squared_norms[row]);
            if next != *beta {
                x.add_to(next - *beta, weights);
                largest_move = largest_move.max((next - *beta).abs() * design.squared_norms[row]);
                (*beta, gap) = (next, gap + row_gap);
            }
        }
        self.active.retain(|&row| row != SHRUNK);
        self.threshold = SHRINKING * largest_move;
        (gap, work)
    }
}
