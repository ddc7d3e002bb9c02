use std::sync::Arc;

use mercer_monitor::{Limits, Observer, Oversight};

use super::Confidence;
use crate::Error;

/// The longest vectors.
pub const MAX_FACTORS: usize = 1024;

/// Settings for a weighted matrix factorisation.
#[derive(Clone, Debug)]
pub struct Factorisation {
    pub(super) factors: usize,
    pub(super) regularisation: f64,
    pub(super) confidence: Confidence,
    pub(super) tolerance: f64,
    pub(super) seed: u64,
    pub(super) oversight: Oversight,
}

impl Factorisation {
    /// With so many numbers in each vector.
    pub fn new(factors: usize) -> Self {
        Self {
            factors,
            regularisation: 10.0,
            confidence: Confidence::default(),
            tolerance: 1e-4,
            seed: 0,
            oversight: Oversight::default(),
        }
    }

    /// λ, from 10⁻⁶ to 10⁹. The default is 10.
    pub fn regularisation(self, regularisation: f64) -> Self {
        Self { regularisation, ..self }
    }

    /// How an amount becomes a weight.
    pub fn confidence(self, confidence: Confidence) -> Self {
        Self { confidence, ..self }
    }

    /// The [violation](super::Report::violation) at which to stop. The default is 10⁻⁴.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Decides the items' first vectors.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Limits on time and on iterations, which here are sweeps: 500 by default. They are looked at
    /// between sweeps.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.oversight.limits = limits;
        self
    }

    /// Watches each sweep, and can cancel.
    pub fn observer(mut self, observer: Arc<dyn Observer>) -> Self {
        self.oversight.observer = Some(observer);
        self
    }

    /// The limits and the observer together.
    pub fn oversight(self, oversight: Oversight) -> Self {
        Self { oversight, ..self }
    }

    /// Fails if a setting is out of its range, as `fit` would.
    pub fn check(&self) -> Result<(), Error> {
        let Self { factors, regularisation, tolerance, .. } = self;
        let fault = if !(1..=MAX_FACTORS).contains(factors) {
            format!("there must be from 1 to {MAX_FACTORS} factors, not {factors}")
        } else if !(1e-6..=1e9).contains(regularisation) {
            format!("the regularisation must be from 1e-6 to 1e9, not {regularisation}")
        } else if !(0.0..1.0).contains(tolerance) {
            format!("the tolerance must be at least 0 and below 1, not {tolerance}")
        } else {
            return self.confidence.check();
        };
        Err(Error::Setting(fault))
    }
}
