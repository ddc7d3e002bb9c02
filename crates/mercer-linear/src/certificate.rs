//! How far a model is from the optimum, by weak duality.
//!
//! For any weights w and any feasible multipliers β, with z = Xw and v = Xᵀβ, the gap is
//!
//! Σ [cᵢℓᵢ(zᵢ) + cᵢℓᵢ*(−βᵢ/cᵢ) + βᵢzᵢ] + [penalty(w) + penalty*(v) − w·v].
//!
//! No bracket is negative, so none cancels another. Under L2 the last is ½‖w − v‖². Under L1 it is
//! ‖w‖₁ − w·v, and feasibility asks for ‖v‖∞ ≤ 1. A free intercept asks for Σβ = 0.

use crate::problem::Problem;
use crate::{Certificate, Penalty};

/// A primal and a dual point, each with its product with X.
#[derive(Clone, Copy)]
pub(crate) struct Iterate<'a> {
    pub(crate) weights: &'a [f64],
    pub(crate) scores: &'a [f64],
    pub(crate) beta: &'a [f64],
    /// Xᵀβ.
    pub(crate) combination: &'a [f64],
    /// Whether β = −c·ℓ′(z), which leaves the rows no gap.
    pub(crate) is_implied: bool,
}

impl Problem<'_> {
    /// Evaluates weights by the given multipliers, or else by those that they imply.
    pub(crate) fn certify(&self, weights: &[f64], beta: Option<Vec<f64>>) -> Certificate {
        let (scores, is_implied) = (&self.scores(weights), beta.is_none());
        let beta = &beta.unwrap_or_else(|| self.derivatives(scores).0);
        let combination = &self.combine(beta);
        self.evaluate(Iterate { weights, scores, beta, combination, is_implied })
    }

    /// Makes β feasible by moving it towards 0, and measures the gap.
    pub(crate) fn evaluate(&self, iterate: Iterate<'_>) -> Certificate {
        if self.penalised() == self.width() {
            return self.evaluate_balanced(iterate);
        }
        let beta = &balanced(iterate.beta);
        let combination = &self.combine(beta);
        self.evaluate_balanced(Iterate { beta, combination, is_implied: false, ..iterate })
    }

    fn evaluate_balanced(&self, iterate: Iterate<'_>) -> Certificate {
        let Iterate { scores, beta, is_implied, .. } = iterate;
        let shrink = self.shrink(iterate.combination);
        let has_row_gaps = !is_implied || shrink != 1.0;
        let [loss, row_gap] = self.workers.sums(self.len(), |row| {
            let (term, score) = (&self.terms[row], scores[row]);
            let value = term.value(score);
            [value, if has_row_gaps { term.gap(shrink * beta[row], score, value) } else { 0.0 }]
        });
        [self.evaluate_penalty(iterate), Certificate::new(loss, row_gap)].into_iter().sum()
    }

    /// The penalty, and its term of the gap.
    pub(crate) fn evaluate_penalty(&self, iterate: Iterate<'_>) -> Certificate {
        let shrink = self.shrink(iterate.combination);
        let pairs = iterate.weights.iter().zip(iterate.combination).take(self.penalised());
        let term = |(w, v): (&f64, &f64)| match self.objective.penalty {
            Penalty::L2 => Certificate::new(w * w / 2.0, (w - v) * (w - v) / 2.0),
            Penalty::L1 => Certificate::new(w.abs(), w.abs() - shrink * w * v),
        };
        pairs.map(term).sum()
    }

    /// The factor that makes β feasible for the penalty.
    fn shrink(&self, combination: &[f64]) -> f64 {
        let penalised = &combination[..self.penalised()];
        let largest = || penalised.iter().fold(1f64, |most, v| v.abs().max(most));
        if self.objective.penalty == Penalty::L1 { largest().recip() } else { 1.0 }
    }
}

/// β with the heavier sign scaled down, so that it sums to 0.
fn balanced(beta: &[f64]) -> Vec<f64> {
    let total = |sign: f64| beta.iter().map(|beta| (sign * beta).max(0.0)).sum::<f64>();
    let (up, down) = (total(1.0), total(-1.0));
    let (up, down) = if up > down { (down / up, 1.0) } else { (1.0, (up / down).min(1.0)) };
    beta.iter().map(|&beta| beta * if beta > 0.0 { up } else { down }).collect()
}
