//! One row's term of the objective, c·ℓ(z), as a function of its score z.
//!
//! The hinge and the ε-insensitive loss are one thing: the distance from z to an interval, which is
//! [1, ∞) or (−∞, −1] for a class, and [y − ε, y + ε] for a target. Each row has a multiplier β,
//! signed so that w = Σ βᵢxᵢ under the L2 penalty. At the optimum β = −c·ℓ′(z).

/// How the loss grows as the score leaves its interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LossKind {
    Linear,
    Squared,
    /// Takes only the side of the interval.
    Logistic,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub(crate) kind: LossKind,
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) cost: f64,
}

impl Term {
    pub(crate) fn of_class(kind: LossKind, is_positive: bool, cost: f64) -> Self {
        let (low, high) = [(f64::NEG_INFINITY, -1.0), (1.0, f64::INFINITY)][is_positive as usize];
        Self { kind, low, high, cost }
    }

    /// The move that would bring `score` into the interval.
    #[inline(always)]
    fn residual(&self, score: f64) -> f64 {
        clamp(score, self.low, self.high) - score
    }

    /// A class's y.
    #[inline(always)]
    fn sign(&self) -> f64 {
        1f64.copysign(self.low)
    }

    /// c·ℓ(z).
    #[inline(always)]
    pub(crate) fn value(&self, score: f64) -> f64 {
        self.cost
            * match self.kind {
                LossKind::Linear => self.residual(score).abs(),
                LossKind::Squared => self.residual(score).powi(2),
                LossKind::Logistic => (-self.sign() * score).max(0.0) + ln_1p((-score.abs()).exp()),
            }
    }

    /// β = −c·ℓ′(z), and the curvature c·ℓ″(z).
    #[inline(always)]
    pub(crate) fn derivatives(&self, score: f64) -> (f64, f64) {
        let residual = self.residual(score);
        let cost = if residual == 0.0 { 0.0 } else { self.cost };
        match self.kind {
            LossKind::Linear => (cost.copysign(residual), 0.0),
            LossKind::Squared => (2.0 * cost * residual, 2.0 * cost),
            LossKind::Logistic => {
                let (chance, variance) = sigmoid_tail(self.sign() * score);
                (self.sign() * self.cost * chance, self.cost * variance)
            }
        }
    }

    /// The same for a linear loss whose corners are rounded: β leaves `centre` at the rate `curvature`.
    #[inline(always)]
    pub(crate) fn smoothed(&self, centre: f64, score: f64, curvature: f64) -> (f64, f64) {
        let rising = centre + curvature * (self.low - score);
        let falling = centre + curvature * (self.high - score);
        let beta = clamp(clamp(0.0, rising, falling), -self.cost, self.cost);
        (beta, if (beta != 0.0) & (beta.abs() < self.cost) { curvature } else { 0.0 })
    }

    /// Its term of the duality gap, c·ℓ(z) + c·ℓ*(−β/c) + βz, given `value` = c·ℓ(z). By Fenchel
    /// and Young it is never negative. It is infinite where β is not feasible.
    #[inline(always)]
    pub(crate) fn gap(&self, beta: f64, score: f64, value: f64) -> f64 {
        if beta == 0.0 {
            return value;
        }
        let edge = if beta > 0.0 { self.low } else { self.high };
        let ratio = beta.abs() / self.cost;
        let rest = match self.kind {
            LossKind::Squared => beta * (score - edge) + beta.abs() * ratio / 4.0,
            _ if ratio > 1.0 || edge.is_infinite() => f64::INFINITY,
            LossKind::Linear => beta * (score - edge),
            LossKind::Logistic => beta * score - self.cost * entropy(ratio),
        };
        clamp(value + rest, 0.0, f64::INFINITY)
    }

    /// The best β with the other rows' held, where a unit of β adds ‖x‖² to the score.
    /// Also an estimate of the [`gap`](Self::gap) before that step.
    #[inline(always)]
    pub(crate) fn step(&self, beta: f64, score: f64, squared_norm: f64) -> (f64, f64) {
        let wanted = self.residual(score - squared_norm * beta);
        let next = match self.kind {
            LossKind::Linear => clamp(wanted / squared_norm, -self.cost, self.cost),
            LossKind::Squared => wanted * self.cost / (squared_norm * self.cost + 0.5),
            LossKind::Logistic => return self.logistic_step(beta, score, squared_norm),
        };
        (next, self.gap(beta, score, self.value(score)))
    }

    /// The new margin t solves t = rest + ‖x‖²·c·σ(−t). That is convex on one side of 0 and
    /// concave on the other, so Newton's method is safe if it stops at 0 on its way across.
    fn logistic_step(&self, beta: f64, score: f64, squared_norm: f64) -> (f64, f64) {
        let (ratio, scale) = (beta.abs() / self.cost, squared_norm * self.cost);
        let mut margin = self.sign() * score;
        let rest = margin - scale * ratio;
        let (mut next, mut variance) = sigmoid_tail(margin);
        let largest = variance.max(ratio * (1.0 - ratio)).max(f64::MIN_POSITIVE);
        let gap = self.cost * (next - ratio).powi(2) / (2.0 * largest);
        for _ in 0..100 {
            let change = (rest + scale * next - margin) / (1.0 + scale * variance);
            if change.abs() < 0.1 {
                next -= variance * change;
                break;
            }
            margin = if margin * (margin + change) < 0.0 { 0.0 } else { margin + change };
            (next, variance) = sigmoid_tail(margin);
        }
        (self.sign() * self.cost * next, gap)
    }

    /// How far the score can move before β has to. It is not above 0 unless β rests on a bound.
    #[inline(always)]
    pub(crate) fn slack(&self, beta: f64, score: f64) -> f64 {
        match self.kind {
            LossKind::Logistic => 0.0,
            _ if beta == 0.0 => (score - self.low).min(self.high - score),
            LossKind::Linear if beta == self.cost => self.low - score,
            LossKind::Linear if beta == -self.cost => score - self.high,
            _ => 0.0,
        }
    }
}

/// Unlike `f64::clamp`, this has no branch and cannot panic. NaN stays NaN.
#[inline(always)]
pub(crate) fn clamp(value: f64, low: f64, high: f64) -> f64 {
    let raised = if value < low { low } else { value };
    if raised > high { high } else { raised }
}

/// σ(−margin), the chance of the other class, and σ(−margin)·σ(margin).
#[inline(always)]
fn sigmoid_tail(margin: f64) -> (f64, f64) {
    let odds = (-margin.abs()).exp();
    let larger = 1.0 / (1.0 + odds);
    (if margin > 0.0 { odds * larger } else { larger }, odds * larger * larger)
}

/// As exact as the library's `ln_1p`, and several times quicker: the quotient undoes the rounding of 1 + x.
fn ln_1p(x: f64) -> f64 {
    let sum = 1.0 + x;
    sum.ln() + (x - (sum - 1.0)) / sum
}

fn entropy(ratio: f64) -> f64 {
    let part = |ratio: f64| if ratio > 0.0 { -ratio * ratio.ln() } else { 0.0 };
    part(ratio) + if ratio < 1.0 { (ratio - 1.0) * ln_1p(-ratio) } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms() -> impl Iterator<Item = Term> {
        let class = |kind| [true, false].map(|side| Term::of_class(kind, side, 3.0));
        let tube = |kind| Term { kind, low: 0.25, high: 0.75, cost: 3.0 };
        let classes = [LossKind::Linear, LossKind::Squared, LossKind::Logistic].map(class);
        classes.into_iter().flatten().chain([LossKind::Linear, LossKind::Squared].map(tube))
    }

    const SCORES: [f64; 6] = [-30.0, -1.7, -0.2, 0.4, 0.9, 2.3];

    #[test]
    fn derivatives_match_finite_differences_and_close_the_gap() {
        for (term, z) in terms().flat_map(|term| SCORES.map(|score| (term, score))) {
            let ((beta, curvature), h) = (term.derivatives(z), 1e-5);
            assert!((beta + (term.value(z + h) - term.value(z - h)) / (2.0 * h)).abs() < 1e-6);
            let change = term.derivatives(z - h).0 - term.derivatives(z + h).0;
            assert!((curvature - change / (2.0 * h)).abs() < 1e-6);
            assert!(term.gap(beta, z, term.value(z)) < 1e-10);
            assert!(beta.abs() < 0.1 || term.gap(beta / 2.0, z, term.value(z)) > 1e-3);
        }
    }

    #[test]
    fn steps_on_one_row_close_its_gap_whatever_its_norm() {
        for (term, rest) in terms().flat_map(|term| SCORES.map(|score| (term, score))) {
            for squared_norm in [1e-9, 1.0, 1e9] {
                let step = |beta, _| term.step(beta, rest + squared_norm * beta, squared_norm).0;
                let beta = (0..3).fold(0.0, step);
                let score = rest + squared_norm * beta;
                assert!(term.gap(beta, score, term.value(score)) < 1e-9, "{term:?} at {rest}");
            }
        }
    }
}
