//! Lets Newton's method solve for a loss with a corner, exactly: the method of multipliers.
//!
//! Adding −(β − centre)²/2σ to each row's dual rounds its corner over a band of scores. When the
//! smooth problem is nearly solved, its β becomes the centre and the band narrows. The centres
//! converge to the true multipliers even if the band stays wide. Rockafellar, "Augmented Lagrangians
//! and applications of the proximal point algorithm in convex programming" (1976).

use crate::problem::Problem;
use crate::term::{Curve, Term};

/// What is left of the band each time the centre moves.
const NARROWING: f64 = 0.3;
/// The narrowest band, as a share of the first. A narrower one would only magnify rounding.
const NARROWEST: f64 = 1e-6;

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
        if problem.curve() != Curve::Linear {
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
    pub(super) fn slopes(&self, row: usize, score: f64) -> (f64, f64) {
        let term = &self.problem.terms[row];
        let Some(&centre) = self.centres.get(row) else { return term.slopes(score) };
        term.rounded_slopes(centre, score, term.cost / self.band)
    }

    pub(super) fn all_slopes(&self, scores: &[f64]) -> (Vec<f64>, Vec<f64>) {
        self.problem.team.unzip(scores.len(), |row| self.slopes(row, scores[row]))
    }

    /// Whether the rounded corners make more of the gap than the smooth problem's `error` does.
    pub(super) fn is_spent(&self, beta: &[f64], scores: &[f64], error: f64) -> bool {
        let gap = |row: usize| {
            let (term, score) = (&self.problem.terms[row], scores[row]);
            [term.gap(beta[row], score, term.value(score)), 0.0]
        };
        !self.is_exact() && error <= self.problem.team.sums(scores.len(), gap)[0]
    }

    pub(super) fn sharpen(&mut self, beta: Vec<f64>) {
        (self.centres, self.band) = (beta, self.least_band.max(NARROWING * self.band));
    }
}
