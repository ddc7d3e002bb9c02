//! What keeps the factorisation stable, at the least cost to each step.
//!
//! With H the diagonal of the system's first block and D of its second, no order of elimination
//! loses a pivot to rounding while HⱼDᵢ is well above ε·aᵢⱼ² (after Gill, Saunders and Shinnerl
//! 1996). So ρ is added to each Hⱼ, and to each Dᵢ
//!
//! ```text
//! δᵢ = η Σⱼ aᵢⱼ² / Hⱼ
//! ```
//!
//! which is tiny just where a row's multiplier has to grow large. Both act on the step and not on
//! the point, so the optimum does not move: a step only leaves residuals of δΔy and ρΔx.

/// The share of a residual that regularisation may leave.
const LEFT: f64 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Regularisation {
    pub(super) rho: f64,
    pub(super) eta: f64,
    /// Just above the η that last failed, and sinking.
    least_eta: f64,
}

impl Regularisation {
    pub(super) const fn new(rho: f64, eta: f64) -> Self {
        Self { rho, eta, least_eta: 0.0 }
    }

    /// After so many failures in a row.
    pub(super) fn strengthen(&mut self, failures: usize) {
        self.least_eta = 2.0 * self.eta;
        self.eta = (30.0 * self.eta).min(1e-8);
        if failures > 1 {
            self.rho *= 30.0;
        }
    }

    /// Takes the shares of the primal and the dual residual that the last step left.
    pub(super) fn adapt(&mut self, [primal, dual]: [f64; 2]) {
        if primal.max(dual) > LEFT {
            // A larger ρ makes every δ smaller, so ρ can trade one residual for the other.
            self.rho = (self.rho * (primal / dual).sqrt().clamp(0.1, 10.0)).clamp(1e-20, 1e-4);
        }
        if primal > LEFT {
            self.eta = (self.eta * (LEFT / primal).max(0.1)).max(self.least_eta).max(1e-17);
        }
        self.least_eta *= 0.8;
    }
}
