use mercer_monitor::Oversight;
use mercer_nn::require_within;

use super::Confidence;
use crate::{Error, Result};

/// The longest vectors.
pub const MAX_FACTORS: usize = 1024;

/// Settings for a weighted matrix factorisation.
///
/// Its limits and its observer are consulted between sweeps, which are its iterations: at most 500
/// by default.
#[derive(Clone, Debug)]
#[doc(alias("AlternatingLeastSquares", "ALS", "factorization"))]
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
        let (confidence, oversight) = Default::default();
        Self { factors, regularisation: 10.0, confidence, tolerance: 1e-4, seed: 0, oversight }
    }

    /// λ, from 10⁻⁶ to 10⁹. The default is 10.
    pub fn regularisation(self, regularisation: f64) -> Self {
        Self { regularisation, ..self }
    }

    /// How an amount becomes a weight.
    pub fn confidence(self, confidence: Confidence) -> Self {
        Self { confidence, ..self }
    }

    /// The [violation](super::Report::violation) at which to stop, below 1. The default is 10⁻⁴.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Decides the items' first vectors.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    mercer_monitor::oversight_setters!(oversight);

    /// Fails if a setting is out of its range, as `fit` would.
    pub fn check(&self) -> Result<()> {
        let Self { factors, regularisation, tolerance, .. } = *self;
        require_within("the factors", factors, 1..=MAX_FACTORS)?;
        require_within("the regularisation", regularisation, 1e-6..=1e9)?;
        // The violation is a share of the loss, so any point would meet 1.
        if !(0.0..1.0).contains(&tolerance) {
            let fault = format!("the tolerance must be at least 0 and below 1, not {tolerance}");
            return Err(Error::Setting(fault));
        }
        self.confidence.check()
    }
}
