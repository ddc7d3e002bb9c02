//! The one-class problem: minimise ½‖w‖² − ρ·νΣcᵢ + Σ cᵢ·max(0, ρ − w·xᵢ).
//!
//! The dual minimises ½‖Σ βᵢxᵢ‖² with 0 ≤ βᵢ ≤ cᵢ and Σβ = νΣc, so a step must move two multipliers.
//! One sorting of the scores gives many good pairs. Chou, Lin and Lin, "Dual coordinate-descent
//! methods for linear one-class SVM and SVDD" (2020).

use super::run::{LINE_WORK, Run, Stall, sweep_work};
use crate::design::{Design, dot};
use crate::team::Team;
use crate::term::{Curve, Term};
use crate::trained::{Multipliers, Solved};
use crate::{Certificate, Error, Part};

/// What a round tries to leave of the gap, before all the rows are looked at again.
const ROUND_FACTOR: f64 = 0.005;

pub(crate) struct Separation<'a> {
    design: &'a Design,
    costs: Vec<f64>,
    /// Σβ.
    total: f64,
    team: Team,
}

impl<'a> Separation<'a> {
    pub(crate) fn new(design: &'a Design, costs: Vec<f64>, nu: f64) -> Self {
        Self { design, total: nu * costs.iter().sum::<f64>(), costs, team: design.team(1) }
    }

    /// Also returns ρ.
    pub(crate) fn solve(&self, mut run: Run) -> Result<(Solved, f64, Part), Error> {
        let rows = &self.design.rows;
        // The rows least like the mean are a good first guess at those outside.
        let scores = rows.times(&rows.combine(&self.costs, self.team), self.team);
        let mut beta = self.fill_lowest(&scores);
        let mut stall = Stall::last_resort(rows);
        // If the origin lies among the rows, the optimum is 0 and no gap is a small share of it.
        let floor = self.design.squared_norms.iter().zip(&self.costs).map(|(q, c)| q * c / 2.0);
        let floor =
            floor.sum::<f64>() / self.costs.iter().sum::<f64>() * self.total.min(1.0).powi(2);
        // The least objective so far, with its weights and ρ.
        let mut best = (f64::INFINITY, Vec::new(), 0.0);
        loop {
            let mut weights = rows.combine(&beta, self.team);
            let scores = rows.times(&weights, self.team);
            let mut rho = self.best_rho(&scores);
            let mut certificate = self.judge(&weights, rho, &scores, &beta, &weights);
            let scale = certificate.primal_objective.abs().max(floor);
            let measured = Certificate::new(scale, certificate.duality_gap);
            if let Some(status) = run.verdict(measured).or_else(|| stall.verdict(measured)) {
                if status.is_stopped() && best.0 < certificate.primal_objective {
                    certificate = Certificate::new(best.0, best.0 - certificate.dual_objective);
                    (_, weights, rho) = best;
                }
                let part = run.finish(status, certificate, &beta)?;
                return Ok((
                    Solved { weights, multipliers: Some(Multipliers::new(beta)) },
                    rho,
                    part,
                ));
            }

            if certificate.primal_objective < best.0 {
                best = (certificate.primal_objective, weights.clone(), rho);
            }
            let mut active = self.least_settled(rho, &scores, &beta);
            let goal = (run.tolerance * scale / 2.0).max(ROUND_FACTOR * certificate.duality_gap);
            let pass: usize = active.iter().map(|&(_, row)| rows.line(row).len() + LINE_WORK).sum();
            let (mut work, mut scratch) = (sweep_work(rows), vec![0.0; rows.width()]);
            loop {
                let gap = self.sweep(&mut active, &mut weights, &mut beta, &mut scratch);
                work += pass;
                if run.ends_round() || gap <= goal || work >= stall.round(rows) / 4 {
                    break;
                }
                active.iter_mut().for_each(|(score, row)| *score = rows.line(*row).dot(&weights));
            }
            stall.spend(work);
        }
    }

    fn term(&self, row: usize, rho: f64) -> Term {
        Term { curve: Curve::Linear, low: rho, high: f64::INFINITY, cost: self.costs[row] }
    }

    /// The rows that are free or on the wrong side, and as many again of the nearest, with their scores.
    fn least_settled(&self, rho: f64, scores: &[f64], beta: &[f64]) -> Vec<(f64, usize)> {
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
            let (rising, falling) = (rows.line(up), rows.line(down));
            let room = self.costs[up] - beta[up];
            gap += (high - low) * room.min(beta[down]);
            let lead = falling.dot(weights) - rising.dot(weights);
            if lead > 0.0 {
                rising.add_to(1.0, scratch);
                let distance = norms[up] + norms[down] - 2.0 * falling.dot(scratch);
                rising.add_to(-1.0, scratch);
                let step = (lead / distance.max(1e-15 * norms[up])).min(room).min(beta[down]);
                beta[up] =
                    if step == room { self.costs[up] } else { self.costs[up].min(beta[up] + step) };
                beta[down] -= step;
                rising.add_to(step, weights);
                falling.add_to(-step, weights);
            }
        }
        gap
    }

    /// The score below which the costs add up to `mass`.
    fn quantile(&self, scores: &[f64], mut mass: f64) -> f64 {
        let mut all: Vec<_> = scores.iter().copied().zip(self.costs.iter().copied()).collect();
        let mut rest = &mut all[..];
        loop {
            let (below, &mut (score, cost), above) =
                rest.select_nth_unstable_by(rest.len() / 2, |a, b| a.0.total_cmp(&b.0));
            let lighter: f64 = below.iter().map(|row| row.1).sum();
            if mass <= lighter && !below.is_empty() {
                rest = below;
            } else if mass > lighter + cost && !above.is_empty() {
                (mass, rest) = (mass - lighter - cost, above);
            } else {
                return score;
            }
        }
    }

    /// Where a whole interval of ρ is best, its middle.
    fn best_rho(&self, scores: &[f64]) -> f64 {
        let low = self.quantile(scores, self.total * (1.0 - 1e-12));
        let (mut mass, mut next) = (0.0, f64::INFINITY);
        for (&score, cost) in scores.iter().zip(&self.costs) {
            mass += if score <= low { *cost } else { 0.0 };
            next = if score > low && score < next { score } else { next };
        }
        if mass <= self.total * (1.0 + 1e-12) && next.is_finite() {
            low.midpoint(next)
        } else {
            low
        }
    }

    /// The feasible β that favours the lowest scores.
    fn fill_lowest(&self, scores: &[f64]) -> Vec<f64> {
        let level = self.quantile(scores, self.total);
        let full = |(&score, &cost): (&f64, &f64)| if score < level { cost } else { 0.0 };
        let mut beta: Vec<f64> = scores.iter().zip(&self.costs).map(full).collect();
        let mut left = self.total - beta.iter().sum::<f64>();
        for row in (0..beta.len()).filter(|&row| scores[row] == level) {
            beta[row] = left.max(0.0).min(self.costs[row]);
            left -= beta[row];
        }
        beta
    }

    fn judge(&self, w: &[f64], rho: f64, scores: &[f64], beta: &[f64], v: &[f64]) -> Certificate {
        let [loss, gap] = self.team.sums(scores.len(), |row| {
            let value = self.term(row, rho).value(scores[row]);
            [value, self.term(row, rho).gap(beta[row], scores[row], value)]
        });
        let drift: f64 = w.iter().zip(v).map(|(w, v)| (w - v).powi(2) / 2.0).sum();
        Certificate::new(dot(w, w) / 2.0 - rho * self.total + loss, gap + drift)
    }

    pub(crate) fn certify(
        &self,
        weights: &[f64],
        rho: f64,
        beta: Option<Vec<f64>>,
    ) -> Result<Certificate, Error> {
        let scores = self.design.rows.times(weights, self.team);
        let beta = beta.unwrap_or_else(|| self.fill_lowest(&scores));
        let is_feasible = (beta.iter().sum::<f64>() / self.total - 1.0).abs() <= 1e-9;
        is_feasible.then_some(()).ok_or(Error::NotTrainingData)?;
        Ok(self.judge(weights, rho, &scores, &beta, &self.design.rows.combine(&beta, self.team)))
    }
}
