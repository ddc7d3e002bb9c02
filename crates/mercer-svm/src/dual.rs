//! The one problem under every formulation. With f(x) = Σⱼ βⱼK(x, xⱼ) + b:
//!
//! ```text
//! primal   minimise ½‖w‖² + Σ upperᵢ·(yᵢ − f(xᵢ) − ε)₊ + Σ |lowerᵢ|·(f(xᵢ) − yᵢ − ε)₊ + b·sum
//! dual     maximise Σ yᵢβᵢ − ε Σ|βᵢ| − ½βᵀKβ    with lowerᵢ ≤ βᵢ ≤ upperᵢ and Σβᵢ = sum
//! ```
//!
//! | | y | bounds | sum |
//! | --- | --- | --- | --- |
//! | classes | ±1, with ε = 0 | C on y's side, so that β = yα | 0 |
//! | regression | the target | ±C | 0 |
//! | one class | 0, with ε = 0 | 0 and 1 | ν·rows |
//!
//! The ν formulations make ε a variable of the primal, at a price; see [`crate::nu`].

/// How far a sum may be from its value, as a share of Σ|β|, in a β that counts as feasible.
const IMBALANCE: f64 = 1e-9;

/// One training row's part in the problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Example {
    pub(crate) row: usize,
    pub(crate) target: f64,
    pub(crate) lower: f64,
    pub(crate) upper: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Dual {
    /// By rising row.
    pub(crate) examples: Vec<Example>,
    pub(crate) epsilon: f64,
    pub(crate) sum: f64,
    /// What a unit of ε costs, where the primal chooses it. In the dual this bounds Σ|βᵢ|.
    pub(crate) l1_norm: Option<f64>,
}

impl Dual {
    /// Whether no slack is allowed.
    pub(crate) fn is_hard(&self) -> bool {
        self.examples.iter().all(|example| example.upper - example.lower == f64::INFINITY)
    }

    /// ν, where a sum fixes how much of the boxes β fills.
    pub(crate) fn nu(&self) -> Option<f64> {
        let room = || self.examples.iter().map(|it| it.upper.max(-it.lower)).sum::<f64>();
        self.l1_norm.or((self.sum != 0.0).then_some(self.sum)).map(|norm| norm / room())
    }

    pub(crate) fn rows(&self) -> Vec<u32> {
        self.examples.iter().map(|example| example.row as u32).collect()
    }

    /// Kβ − y, given `sums` = Kβ: the gradient of the dual's negative.
    pub(crate) fn residuals(&self, sums: &[f64]) -> Vec<f64> {
        sums.iter().zip(&self.examples).map(|(sum, example)| sum - example.target).collect()
    }

    /// The same with C multiplied by `scale`.
    pub(crate) fn scaled(mut self, scale: f64) -> Self {
        for example in &mut self.examples {
            (example.lower, example.upper) = (example.lower * scale, example.upper * scale);
        }
        Self { sum: self.sum * scale, l1_norm: self.l1_norm.map(|norm| norm * scale), ..self }
    }

    /// Whether coefficients within their bounds meet the other constraints.
    pub(crate) fn admits(&self, beta: &[f64]) -> bool {
        let (sum, norm) = (beta.iter().sum::<f64>(), l1_norm(beta));
        // A tube bounds the norm from above, and a margin from below.
        let excess = |bound| if self.epsilon < 0.0 { bound - norm } else { norm - bound };
        (sum - self.sum).abs() <= IMBALANCE * norm
            && self.l1_norm.is_none_or(|bound| excess(bound) <= IMBALANCE * norm)
    }
}

pub(crate) fn l1_norm(beta: &[f64]) -> f64 {
    beta.iter().map(|beta| beta.abs()).sum()
}
