//! The rate at each step.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::Error;
use super::error::{is_size, require};

/// A learning rate that warms up linearly to its peak, and then decays. A number is a fixed rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[doc(alias = "lr_scheduler")]
pub struct Schedule {
    /// The highest rate.
    pub peak: f64,
    /// Steps before the peak.
    pub warm_up: u64,
    /// What follows it.
    pub decay: Decay,
}

/// The share of the peak rate, t steps after the peak.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Decay {
    /// 1.
    None,
    /// `factor`^⌊t/`every`⌋. With `every` = 1 the decay is exponential.
    Steps { factor: f64, every: u64 },
    /// 1/(1 + t/`scale`), for stochastic descent on a strongly convex function.
    Inverse { scale: f64 },
    /// 1/√(1 + t/`scale`), for stochastic descent on any convex function.
    InverseRoot { scale: f64 },
    /// Half a cosine wave from 1 down to `floor` over `steps`, and `floor` from there on.
    Cosine { steps: u64, floor: f64 },
}

impl From<f64> for Schedule {
    fn from(peak: f64) -> Self {
        Self { peak, warm_up: 0, decay: Decay::None }
    }
}

impl Schedule {
    /// The rate once `steps` have been taken.
    pub fn at(&self, steps: u64) -> f64 {
        let Some(since_peak) = steps.checked_sub(self.warm_up) else {
            return self.peak * (steps as f64 + 1.0) / (self.warm_up as f64 + 1.0);
        };
        let t = since_peak as f64;
        let share = match self.decay {
            Decay::None => 1.0,
            Decay::Steps { factor, every } => factor.powf((t / every as f64).floor()),
            Decay::Inverse { scale } => 1.0 / (1.0 + t / scale),
            Decay::InverseRoot { scale } => 1.0 / (1.0 + t / scale).sqrt(),
            Decay::Cosine { steps, floor } => {
                floor + (1.0 - floor) * 0.5 * (1.0 + (PI * (t / steps as f64).min(1.0)).cos())
            }
        };
        self.peak * share
    }

    /// Fails unless every rate lies between 0 and a finite peak.
    pub fn check(&self) -> Result<(), Error> {
        require(is_size(self.peak) && self.peak > 0.0, "a finite rate above 0")?;
        let is_sound = match self.decay {
            Decay::None => true,
            Decay::Steps { factor: share, every: steps }
            | Decay::Cosine { steps, floor: share } => steps > 0 && (0.0..=1.0).contains(&share),
            Decay::Inverse { scale } | Decay::InverseRoot { scale } => scale > 0.0,
        };
        require(is_sound, "a decay over more than 0 steps, with its factor or floor in [0, 1]")
    }
}
