//! Coordinate descent on the dual, for any loss under the L2 penalty.
//!
//! Maximise −½‖Σ βᵢxᵢ‖² − Σ cᵢℓᵢ*(−βᵢ/cᵢ) in one βᵢ at a time. With w = Σ βᵢxᵢ kept up to date, a
//! step costs one product and one addition of a row. Hsieh, Chang, Lin, Keerthi and Sundararajan,
//! "A dual coordinate descent method for large-scale linear SVM" (2008).

use rand::seq::SliceRandom;

use super::Solution;
use super::best::Best;
use super::run::{LINE_WORK, Run, Stall, sweep_work};
use crate::certificate::Evidence;
use crate::problem::Problem;

/// What a round tries to leave of the gap, before all the rows are looked at again.
const ROUND_FACTOR: f64 = 0.01;
/// The slack that sets a row aside, as a share of the largest move of a score in the last pass.
/// A row that is wrongly set aside comes back in the next round.
const REACH: f64 = 0.15;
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
    let mut descent = Descent { problem, weights, beta, active: Vec::new(), reach: f64::INFINITY };
    loop {
        let Descent { weights, beta, .. } = &descent;
        let scores = &problem.scores(weights);
        let evidence = Evidence { weights, scores, beta, combination: weights, is_implied: false };
        let estimate = problem.judge(evidence);
        best.offer(problem, weights, scores, estimate.primal_objective);
        if let Some(status) = run.verdict(estimate).or_else(|| stall.verdict(estimate)) {
            // Rounding has moved w from Σ βᵢxᵢ, which the certificate must not take on trust.
            let combination = &problem.combine(beta);
            let certificate = problem.judge(Evidence { combination, ..evidence });
            let status = run.confirmed(status, certificate);
            let Descent { weights, beta, .. } = descent;
            return Solution { weights, beta, is_implied: false, certificate, status };
        }

        descent.activate(scores);
        let enough = run.tolerance * estimate.dual_objective;
        let goal = enough.max(ROUND_FACTOR * estimate.duality_gap);
        let mut work = sweep_work(rows) / 2;
        loop {
            let (gap, sweep_work) = descent.sweep(run);
            work += sweep_work;
            if run.ends_round() || gap <= goal || work >= stall.round(rows) {
                break;
            }
        }
        stall.spend(work);
    }
}

struct Descent<'a> {
    problem: &'a Problem<'a>,
    weights: Vec<f64>,
    beta: Vec<f64>,
    /// The rows whose β may still move.
    active: Vec<u32>,
    /// How far a score is thought able to move yet. A row with more slack is set aside.
    reach: f64,
}

impl Descent<'_> {
    fn activate(&mut self, scores: &[f64]) {
        let slack = |row: usize| self.problem.terms[row].slack(self.beta[row], scores[row]);
        self.active.clear();
        self.active
            .extend((0..scores.len() as u32).filter(|&row| slack(row as usize) <= self.reach));
    }

    /// One step for each active row, in a random order. Returns the gap that they had, and the work.
    fn sweep(&mut self, run: &mut Run) -> (f64, usize) {
        const SET_ASIDE: u32 = u32::MAX;
        let Problem { design, terms, .. } = self.problem;
        let (rows, weights) = (&design.rows, &mut self.weights[..]);

        let mut run_len = (RUN * rows.len()).div_ceil(rows.stored().max(1));
        if rows.is_cached() {
            self.active.shuffle(&mut run.random);
            run_len = usize::MAX;
        }
        let mut runs: Vec<_> = self.active.chunks_mut(run_len).collect();
        runs.shuffle(&mut run.random);

        let (mut gap, mut work, mut largest_move) = (0.0, LINE_WORK, 0.0f64);
        for slot in runs.into_iter().flatten() {
            let row = *slot as usize;
            let (line, term, beta) = (rows.line(row), &terms[row], &mut self.beta[row]);
            let score = line.dot(weights);
            work += line.len() + LINE_WORK;
            let slack = term.slack(*beta, score);
            if slack > 0.0 {
                *slot = if slack > self.reach { SET_ASIDE } else { *slot };
                continue;
            }
            let (next, row_gap) = term.step(*beta, score, design.squared_norms[row]);
            if next != *beta {
                line.add_to(next - *beta, weights);
                largest_move = largest_move.max((next - *beta).abs() * design.squared_norms[row]);
                (*beta, gap) = (next, gap + row_gap);
            }
        }
        self.active.retain(|&row| row != SET_ASIDE);
        self.reach = REACH * largest_move;
        (gap, work)
    }
}
