//! Lets Newton's method solve for a loss with a corner, exactly: the method of multipliers.
//!
//! Adding −(β − centre)²/2σ to each row's dual rounds its corner over a band of scores. When the
//! smooth problem is nearly solved, its β becomes the centre and the band narrows. The centres
//! converge to the true multipliers even if the band stays wide. Rockafellar, "Augmented Lagrangians
//! and applications of the proximal point algorithm in convex programming" (1976).

use crate::problem::Problem;
use crate::term::{LossKind, Term};

/// What is left of the band each time the centre moves.
pub(super) const NARROWING: f64 = 0.3;
/// The narrowest band, as a fraction of the first. A narrower one would only magnify rounding.
pub(super) const NARROWEST: f64 = 1e-6;

pub(super) struct Smoothed<'a> {
    problem: &'a Problem<'a>,
    /// Empty if the loss is smooth already.
    centres: Vec<f64>,
    /// The change in a score that takes its β from 0 to c.
    band: f64,
    least_band: f64,
}

impl<'a> Smoothed<'a> {
    pub(super) fn new(problem: &'a Problem<'a>, centres: Option<Vec<f64>>) -> Self {
        if problem.kind() != LossKind::Linear {
            return Self { problem, centres: Vec::new(), band: 0.0, least_band: 0.0 };
        }
        // The mean loss at w = 0 gives the scale of the scores.
        let add = |(loss, cost), term: &Term| (loss + term.value(0.0), cost + term.cost);
        let (loss, cost) = problem.terms.iter().fold((0.0, 0.0), add);
        let band = if loss > 0.0 { loss / cost } else { 1.0 };
        let centres = centres.unwrap_or_else(|| vec![0.0; problem.len()]);
        Self { problem, centres, band, least_band: NARROWEST * band }
    }

    pub(super) fn is_exact(&self) -> bool {
        self.centres.is_empty()
    }

    /// A row's β and curvature.
    #[inline(always)]
    fn derivatives(&self, row: usize, score: f64) -> (f64, f64) {
        let term = &self.problem.terms[row];
        let Some(&centre) = self.centres.get(row) else { return term.derivatives(score) };
        term.smoothed(centre, score, term.cost / self.band)
    }

    pub(super) fn all_derivatives(&self, scores: &[f64]) -> (Vec<f64>, Vec<f64>) {
        self.problem.workers.unzip(scores.len(), |row| self.derivatives(row, scores[row]))
    }

    /// The loss's negative derivative and its curvature, at `scores` + `step`·`moves`.
    pub(super) fn along(&self, scores: &[f64], moves: &[f64], step: f64) -> [f64; 2] {
        self.problem.workers.sums(scores.len(), |row| {
            let (beta, curvature) = self.derivatives(row, scores[row] + step * moves[row]);
            [beta * moves[row], curvature * moves[row] * moves[row]]
        })
    }

    /// Whether the rounded corners make more of the gap than the smooth problem's `error` does.
    pub(super) fn is_exhausted(&self, beta: &[f64], scores: &[f64], error: f64) -> bool {
        let gap = |row: usize| {
            let (term, score) = (&self.problem.terms[row], scores[row]);
            [term.gap(beta[row], score, term.value(score)), 0.0]
        };
        !self.is_exact() && error <= self.problem.workers.sums(scores.len(), gap)[0]
    }

    pub(super) fn recentre(&mut self, beta: Vec<f64>) {
        (self.centres, self.band) = (beta, self.least_band.max(NARROWING * self.band));
    }
}
