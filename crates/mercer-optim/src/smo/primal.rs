//! The objective of the primal problem, whose dual SMO solves. With g = Kβ + p it is
//!
//! ```text
//! ½βᵀKβ + Σ upperᵢ·(−gᵢ − b − ε)₊ + Σ |lowerᵢ|·(gᵢ + b − ε)₊ + b·Σβ
//! ```
//!
//! plus ε‖β‖₁ where that norm is kept. It is piecewise linear in b and ε, so their best values are
//! weighted quantiles.
//!
//! Where the boxes are infinite, as under a hard margin, the costs are constraints. β and b are then
//! stretched until those hold. If no stretch will do the objective is infinite, and the better point
//! is the one with less slack.

use mercer_linalg::Quantile;

use super::variables::Variables;

/// A smaller gain, as a share of the objective, could be rounding.
const LEAST_GAIN: f64 = 1e-11;

/// One variable's part in the objective.
pub(super) struct Term {
    /// Its place in the problem.
    pub(super) place: usize,
    pub(super) point: u32,
    linear: f64,
    /// |lower| and upper, with 1 for ∞.
    costs: [f64; 2],
    /// How many variables it stands for.
    count: f64,
}

/// The objective, or an estimate of it from a sample of the variables.
pub(super) struct Primal {
    pub(super) terms: Vec<Term>,
    /// The sizes of β's negative part and of its positive part, at the start.
    parts: [f64; 2],
    /// ε, unless it is to be found.
    l1_weight: Option<f64>,
    /// Under a hard margin, the least slack that no stretch removes: 1 for classes, and else 0.
    pub(super) hard_margin: Option<f64>,
}

/// The objective's least value for one β, and the b and ε that give it.
#[derive(Clone, Copy)]
pub(super) struct Value {
    objective: f64,
    /// The cost of the slack alone.
    loss: f64,
    pub(super) multiplier: f64,
    pub(super) l1_weight: f64,
}

impl Value {
    pub(super) fn beats(self, other: Self) -> bool {
        let is_less = |own: f64, other: f64| own < other - LEAST_GAIN * other.abs();
        if other.objective == f64::INFINITY {
            return self.objective.is_finite() || is_less(self.loss, other.loss);
        }
        is_less(self.objective, other.objective)
    }
}

impl Primal {
    /// On at most `size` variables of each stratum: those at 0 and the others, in each class. Every
    /// box must hold 0, and all must be finite or all infinite.
    pub(super) fn sampled(variables: &Variables, start: &[f64], size: usize) -> Self {
        let cost = |bound: f64| if bound.is_finite() { bound.abs() } else { 1.0 };
        let mut strata = [const { Vec::new() }; 4];
        for (index, (&beta, bounds)) in variables.beta.iter().zip(&variables.bounds).enumerate() {
            strata[2 * usize::from(beta == 0.0) + usize::from(bounds.1 > 0.0)].push(index);
        }
        let mut terms = Vec::new();
        for stratum in strata {
            let taken = stratum.iter().step_by(stratum.len().div_ceil(size).max(1));
            let count = stratum.len() as f64 / taken.len() as f64;
            terms.extend(taken.map(|&index| Term {
                place: variables.original[index] as usize,
                point: variables.point[index],
                linear: variables.linear[index],
                costs: <[f64; 2]>::from(variables.bounds[index]).map(cost),
                count,
            }));
        }
        let parts = [-1.0, 1.0].map(|sign| start.iter().map(|beta| (sign * beta).max(0.0)).sum());
        let l1_weight = (!variables.keeps_l1_norm).then_some(variables.l1_weight);
        // A sample says nothing of the margin, which one row decides.
        let is_whole = terms.len() == variables.len();
        let margin = |&Term { linear, costs: [below, above], .. }: &Term| match (below, above) {
            (0.0, _) if is_whole => -linear - variables.l1_weight,
            (_, 0.0) if is_whole => linear - variables.l1_weight,
            _ => 0.0,
        };
        let is_hard = variables.bounds.iter().any(|(lower, upper)| (upper - lower).is_infinite());
        let hard_margin = is_hard.then(|| terms.iter().map(margin).fold(f64::INFINITY, f64::min));
        Self { terms, parts, l1_weight, hard_margin }
    }

    /// Given βᵢ and (Kβ)ᵢ for each of its terms.
    pub(super) fn value(&self, point: impl Iterator<Item = [f64; 2]>) -> Value {
        let ([negative, positive], epsilon) = (self.parts, self.l1_weight.unwrap_or(0.0));
        // The b above which a variable's first cost is charged, and below which its second is.
        let (mut falling, mut rising, mut energy) = (Vec::new(), Vec::new(), 0.0);
        for (&Term { linear, costs: [below, above], count, .. }, [beta, sum]) in
            self.terms.iter().zip(point)
        {
            energy += count * beta * sum / 2.0;
            if below > 0.0 {
                falling.push((epsilon - sum - linear, count * below));
            }
            if above > 0.0 {
                rising.push((-epsilon - sum - linear, count * above));
            }
        }
        let excess = rising.iter().map(|knot| knot.1).sum::<f64>() - positive;
        let quantile = |knots: &mut [_], mass| Quantile::weighted(knots, mass).middle();
        let [low, high] = match self.l1_weight {
            Some(_) => [quantile(&mut [&falling[..], &rising].concat(), excess + negative); 2],
            None => [quantile(&mut falling, negative), quantile(&mut rising, excess)],
        };
        let loss = falling.iter().map(|(knot, cost)| cost * (low - knot).max(0.0)).sum::<f64>()
            + rising.iter().map(|(knot, cost)| cost * (knot - high).max(0.0)).sum::<f64>();
        let (mut objective, mut multiplier) =
            (energy + loss + high * positive - low * negative, low.midpoint(high));
        if let Some(margin) = self.hard_margin {
            // The b that makes the largest slack least lies midway between these.
            let most = falling.iter().fold(f64::INFINITY, |most, knot| most.min(knot.0));
            let least = rising.iter().fold(f64::NEG_INFINITY, |least, knot| least.max(knot.0));
            let slack = (least - most) / 2.0;
            objective = f64::INFINITY;
            if slack <= 0.0 || slack < margin {
                let stretch = if slack > 0.0 { margin / (margin - slack) } else { 1.0 };
                objective = energy * stretch * stretch;
                multiplier = Quantile { low: least, high: most }.middle();
            }
        }
        Value { objective, loss, multiplier, l1_weight: epsilon + (high - low) / 2.0 }
    }
}
