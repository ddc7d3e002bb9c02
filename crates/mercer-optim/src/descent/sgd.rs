//! Gradient descent, plain or with momentum μ, at the rate α and with weight decay λ:
//!
//! ```text
//! g = ∇f + λx      v ← μv + g      x ← x − αv,   or with Nesterov's look ahead   x ← x − α(g + μv)
//! ```
//!
//! Sutskever, Martens, Dahl and Hinton, "On the importance of initialization and momentum in deep
//! learning" (2013), with the rate outside v, as PyTorch has it.

use mercer_linalg::Real;
use serde::{Deserialize, Serialize};

use super::Error;
use super::error::{is_size, require};
use super::parameters::{Parameters, StepSize, flushed};

/// Steps down the gradient. The default is plain gradient descent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sgd {
    /// μ, in [0, 1).
    pub momentum: f64,
    /// Whether to look ahead.
    pub is_nesterov: bool,
    /// λ.
    pub weight_decay: f64,
}

impl Sgd {
    /// Polyak's heavy ball.
    pub fn momentum(momentum: f64) -> Self {
        Self { momentum, ..Self::default() }
    }

    /// Nesterov's accelerated gradient.
    pub fn nesterov(momentum: f64) -> Self {
        Self { momentum, is_nesterov: true, ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        require((0.0..1.0).contains(&self.momentum), "a momentum in [0, 1)")?;
        require(is_size(self.weight_decay), "a finite weight decay ≥ 0")
    }

    #[inline(always)]
    pub(super) fn apply<T: Real>(self, size: StepSize, parameters: Parameters<'_, T>) {
        let Parameters { x, gradient, moments: [velocity, _] } = parameters;
        let [rate, momentum, decay] =
            [size.rate, self.momentum, self.weight_decay].map(T::from_f64);
        if velocity.is_empty() {
            for (x, &g) in x.iter_mut().zip(gradient) {
                *x = *x - rate * (g + decay * *x);
            }
            return;
        }
        for ((x, &g), velocity) in x.iter_mut().zip(gradient).zip(velocity) {
            let g = g + decay * *x;
            let v = flushed(momentum * *velocity + g);
            *x = *x - rate * if self.is_nesterov { g + momentum * v } else { v };
            *velocity = v;
        }
    }
}
