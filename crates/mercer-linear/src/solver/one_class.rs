//! The one-class problem: minimise ½‖w‖² − ρ·νΣcᵢ + Σ cᵢ·max(0, ρ − w·xᵢ).
//!
//! The dual minimises ½‖Σ βᵢxᵢ‖² with 0 ≤ βᵢ ≤ cᵢ and Σβ = νΣc, so a step must move two multipliers.
//! One sorting of the scores gives many good pairs. Chou, Lin and Lin, "Dual coordinate-descent
//! methods for linear one-class SVM and SVDD" (2020).

use mercer_linalg::Quantile;

use super::run::{ROW_WORK, Run, Stall, sweep_work};
use crate::design::{Design, dot};
use crate::term::{LossKind, Term};
use crate::trained::Solved;
use crate::workers::Workers;
use crate::{Certificate, Error, Part};

/// What a round tries to leave of the gap, before all the rows are looked at again.
const ROUND_FACTOR: f64 = 0.005;

pub(crate) struct OneClassProblem<'a> {
    design: &'a Design,
    costs: Vec<f64>,
    /// Σβ.
    total: f64,
    workers: Workers,
}

impl<'a> OneClassProblem<'a> {
    pub(crate) fn new(design: &'a Design, costs: Vec<f64>, nu: f64) -> Self {
        Self { design, total: nu * costs.iter().sum::<f64>(), costs, workers: design.workers(1) }
    }

    /// Also returns ρ.
    pub(crate) fn solve(&self, mut run: Run) -> Result<(Solved, f64, Part), Error> {
        let rows = &self.design.rows;
        // The rows least like the mean are a good first guess at those outside.
        let scores = rows.times(&rows.combine(&self.costs, self.workers), self.workers);
        let mut beta = self.fill_lowest(&scores);
        let mut stall = Stall::patient(rows);
        // If the origin lies among the rows, the optimum is 0 and no gap is a small fraction of it.
        let floor = self.design.squared_norms.iter().zip(&self.costs).map(|(q, c)| q * c / 2.0);
        let floor =
            floor.sum::<f64>() / self.costs.iter().sum::<f64>() * self.total.min(1.0).powi(2);
        // The least objective so far, with its weights and ρ.
        let mut best = (f64::INFINITY, Vec::new(), 0.0);
        loop {
            let mut weights = rows.combine(&beta, self.workers);
            let (scores, mut rho, mut certificate) = self.measure(&weights, &beta);
            let scale = certificate.primal_objective.abs().max(floor);
            let measured = Certificate::new(scale, certificate.duality_gap);
            if let Some(status) = run.check(measured).or_else(|| stall.check(measured)) {
                for weights in run.checkpoints.take(status, run.monitor) {
                    let (_, rho, found) = self.measure(&weights, &beta);
                    if found.primal_objective < best.0 {
                        best = (found.primal_objective, weights, rho);
                    }
                }
                let is_better = best.0 < certificate.primal_objective;
                if run.is_cut_short || status.is_stopped() && is_better {
                    certificate = Certificate::new(best.0, best.0 - certificate.dual_objective);
                    (_, weights, rho) = best;
                }
                let part = run.finish(status, certificate, &beta)?;
                return Ok((Solved::new(weights, Some(beta)), rho, part));
            }

            if certificate.primal_objective < best.0 {
                best = (certificate.primal_objective, weights.clone(), rho);
            }
            let mut active = self.working_set(rho, &scores, &beta);
            let goal = (run.tolerance * scale / 2.0).max(ROUND_FACTOR * certificate.duality_gap);
            let pass: usize = active.iter().map(|&(_, row)| rows.get(row).len() + ROW_WORK).sum();
            let (mut work, mut scratch) = (sweep_work(rows), vec![0.0; rows.width()]);
            loop {
                let gap = self.sweep(&mut active, &mut weights, &mut beta, &mut scratch);
                work += pass;
                if run.ends_round(gap <= goal || work >= stall.round(rows) / 4, &weights, rows) {
                    break;
                }
                active.iter_mut().for_each(|(score, row)| *score = rows.get(*row).dot(&weights));
            }
            stall.spend(work);
            if let Err(status) = run.monitor.may_measure() {
                let certificate = Certificate::new(best.0, best.0 - certificate.dual_objective);
                let part = run.finish(status, certificate, &beta)?;
                return Ok((Solved::new(best.1, Some(beta)), best.2, part));
            }
        }
    }

    /// The scores of `weights`, their best ρ, and the certificate.
    fn measure(&self, weights: &[f64], beta: &[f64]) -> (Vec<f64>, f64, Certificate) {
        let scores = self.design.rows.times(weights, self.workers);
        let rho = self.quantile(&scores).middle();
        let certificate = self.evaluate(weights, rho, &scores, beta);
        (scores, rho, certificate)
    }

    fn term(&self, row: usize, rho: f64) -> Term {
        Term { kind: LossKind::Linear, low: rho, high: f64::INFINITY, cost: self.costs[row] }
    }

    /// The rows that are free or on the wrong side, and as many again of the nearest, with their scores.
    fn working_set(&self, rho: f64, scores: &[f64], beta: &[f64]) -> Vec<(f64, usize)> {
        let slack = |row: usize| (self.term(row, rho).slack(beta[row], scores[row]), row);
        let mut rows: Vec<_> = (0..scores.len()).map(slack).collect();
        let count = 2 * rows.iter().filter(|row| row.0 <= 0.0).count() + 64;
        if count < rows.len() {
            rows.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
            rows.truncate(count);
        }
        rows.into_iter().map(|(_, row)| (scores[row], row)).collect()
    }

    /// Moves β from the highest scores to the lowest, a pair at a time. Returns about the gap they had.
    fn sweep(
        &self,
        active: &mut [(f64, usize)],
        weights: &mut [f64],
        beta: &mut [f64],
        scratch: &mut [f64],
    ) -> f64 {
        let (rows, norms) = (&self.design.rows, &self.design.squared_norms);
        active.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut rest, mut gap) = (active.iter(), 0.0);
        while let Some(&(low, up)) = rest.find(|&&(_, row)| beta[row] < self.costs[row])
            && let Some(&(high, down)) = rest.rfind(|&&(_, row)| beta[row] > 0.0)
        {
            let (rising, falling) = (rows.get(up), rows.get(down));
            let (cost, headroom) = (self.costs[up], self.costs[up] - beta[up]);
            gap += (high - low) * headroom.min(beta[down]);
            let lead = falling.dot(weights) - rising.dot(weights);
            if lead > 0.0 {
                rising.add_to(1.0, scratch);
                let distance = norms[up] + norms[down] - 2.0 * falling.dot(scratch);
                rising.add_to(-1.0, scratch);
                let step = (lead / distance.max(1e-15 * norms[up])).min(headroom).min(beta[down]);
                beta[up] = if step == headroom { cost } else { cost.min(beta[up] + step) };
                beta[down] -= step;
                rising.add_to(step, weights);
                falling.add_to(-step, weights);
            }
        }
        gap
    }

    /// The scores below which the costs add up to Σβ. Each is an optimal ρ.
    fn quantile(&self, scores: &[f64]) -> Quantile {
        let mut points: Vec<_> = scores.iter().copied().zip(self.costs.iter().copied()).collect();
        Quantile::weighted(&mut points, self.total)
    }

    /// The feasible β that favours the lowest scores.
    fn fill_lowest(&self, scores: &[f64]) -> Vec<f64> {
        let level = self.quantile(scores).low;
        let full = |(&score, &cost): (&f64, &f64)| if score < level { cost } else { 0.0 };
        let mut beta: Vec<f64> = scores.iter().zip(&self.costs).map(full).collect();
        let mut left = self.total - beta.iter().sum::<f64>();
        for row in (0..beta.len()).filter(|&row| scores[row] == level) {
            beta[row] = left.max(0.0).min(self.costs[row]);
            left -= beta[row];
        }
        beta
    }

    /// The certificate, if the weights are exactly those of β.
    fn evaluate(&self, w: &[f64], rho: f64, scores: &[f64], beta: &[f64]) -> Certificate {
        let [loss, gap] = self.workers.sums(scores.len(), |row| {
            let value = self.term(row, rho).value(scores[row]);
            [value, self.term(row, rho).gap(beta[row], scores[row], value)]
        });
        Certificate::new(dot(w, w) / 2.0 - rho * self.total + loss, gap)
    }

    pub(crate) fn certify(
        &self,
        weights: &[f64],
        rho: f64,
        beta: Option<Vec<f64>>,
    ) -> Result<Certificate, Error> {
        let scores = self.design.rows.times(weights, self.workers);
        let beta = beta.unwrap_or_else(|| self.fill_lowest(&scores));
        let is_feasible = (beta.iter().sum::<f64>() / self.total - 1.0).abs() <= 1e-9;
        is_feasible.then_some(()).ok_or(Error::NotTrainingData)?;
        let drift = self.design.drift(weights, &beta, self.workers);
        Ok(self.evaluate(weights, rho, &scores, &beta).widened(drift))
    }
}
