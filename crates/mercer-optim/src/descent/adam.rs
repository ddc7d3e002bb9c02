//! Adam's step number t, at the rate α and with weight decay λ:
//!
//! ```text
//! g = ∇f + λx      m ← β₁m + (1 − β₁)g      v ← β₂v + (1 − β₂)g²
//! x ← x − α · m/(1 − β₁ᵗ) / (√(v/(1 − β₂ᵗ)) + ε)
//! ```
//!
//! AdamW leaves λx out of g, and first shrinks x by the factor 1 − αλ.
//!
//! Kingma and Ba, "Adam: a method for stochastic optimization" (2015); Loshchilov and Hutter,
//! "Decoupled weight decay regularization" (2019).

use mercer_linalg::Real;
use serde::{Deserialize, Serialize};

use super::Error;
use super::error::{is_size, require};
use super::parameters::{Parameters, StepSize, flushed};

/// Steps scaled by each parameter's own recent gradients. The defaults are PyTorch's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adam {
    /// β₁ and β₂, each in [0, 1).
    pub betas: [f64; 2],
    /// ε.
    pub epsilon: f64,
    /// λ.
    pub weight_decay: f64,
    /// Whether the decay is AdamW's.
    pub is_decoupled: bool,
}

impl Default for Adam {
    fn default() -> Self {
        Self { betas: [0.9, 0.999], epsilon: 1e-8, weight_decay: 0.0, is_decoupled: false }
    }
}

impl Adam {
    /// AdamW.
    #[doc(alias = "AdamW")]
    pub fn decoupled(weight_decay: f64) -> Self {
        Self { weight_decay, is_decoupled: true, ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        require(self.betas.iter().all(|beta| (0.0..1.0).contains(beta)), "both betas in [0, 1)")?;
        require((1e-37..1e37).contains(&self.epsilon), "an epsilon above 0, in the range of f32")?;
        require(is_size(self.weight_decay), "a finite weight decay ≥ 0")
    }

    #[inline(always)]
    pub(super) fn apply<T: Real>(self, size: StepSize, parameters: Parameters<'_, T>) {
        let StepSize { rate, corrections } = size;
        let Parameters { x, gradient, moments: [mean, square] } = parameters;
        let [decay, shrink] = match self.is_decoupled {
            true => [0.0, 1.0 - rate * self.weight_decay].map(T::from_f64),
            false => [self.weight_decay, 1.0].map(T::from_f64),
        };
        let [keep_mean, keep_square] = self.betas.map(T::from_f64);
        let [take_mean, take_square] = self.betas.map(|beta| T::from_f64(1.0 - beta));
        let [rate, widen, epsilon] =
            [rate / corrections[0], 1.0 / corrections[1].sqrt(), self.epsilon].map(T::from_f64);
        for ((x, &g), (mean, square)) in x.iter_mut().zip(gradient).zip(mean.iter_mut().zip(square))
        {
            let g = g + decay * *x;
            let m = flushed(keep_mean * *mean + take_mean * g);
            let v = flushed(keep_square * *square + take_square * g * g);
            // Rounded straight back, a root or quotient in `f64` compiles to one in `T`.
            let spread = T::from_f64(v.into().sqrt()) * widen + epsilon;
            *x = shrink * *x - rate * T::from_f64(m.into() / spread.into());
            (*mean, *square) = (m, v);
        }
    }
}
