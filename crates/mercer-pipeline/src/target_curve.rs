//! A regression that is never below zero, fitted on a root or a logarithm of its target.

use mercer_data::TargetScale;
use serde::{Deserialize, Serialize};

use crate::{Error, Summary};

/// The scale on which a user asks for a regression to be fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "TransformedTargetRegressor")]
pub enum TargetScaling {
    /// The target as it is.
    Linear,
    /// Its square root, which suits counts.
    Sqrt,
    /// Its logarithm, which suits prices. A small offset keeps 0 finite.
    Log,
    /// Whichever of those leaves it least skewed.
    Auto,
}

/// A scale, continued as a straight line below `floor`. Any later target then has a value on it, from
/// which it can be recovered.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Curve {
    pub(crate) scale: TargetScale,
    floor: f64,
}

impl Curve {
    /// None where the targets stay as they are, and predictions may be below zero.
    pub(crate) fn fit(
        scaling: TargetScaling,
        targets: &[f64],
        rows: &[usize],
    ) -> Result<Option<Self>, Error> {
        let seen = Vec::from_iter(rows.iter().map(|&row| targets[row]));
        let scale = match (scaling, rows.iter().find(|&&row| targets[row] < 0.0)) {
            (TargetScaling::Linear, _) | (TargetScaling::Auto, Some(_)) => return Ok(None),
            (_, Some(&row)) => return Err(Error::NegativeTarget { row, target: targets[row] }),
            (TargetScaling::Sqrt, _) => TargetScale::Sqrt,
            (TargetScaling::Log, _) => TargetScale::log(&seen),
            (TargetScaling::Auto, _) => TargetScale::fitting(&seen),
        };
        Ok(Some(Self { scale, floor: seen.into_iter().fold(f64::INFINITY, f64::min) }))
    }

    pub(crate) fn apply(self, target: f64) -> f64 {
        self.scale.apply(target.max(self.floor)) + (target - self.floor).min(0.0)
    }

    pub(crate) fn undo(self, value: f64) -> f64 {
        let below = value - self.scale.apply(self.floor);
        if below <= 0.0 { self.floor + below } else { self.scale.undo(value) }
    }

    /// What a model's output means. Where its errors on this scale are even, that is the median.
    pub(crate) fn predict(self, value: f64) -> f64 {
        self.scale.undo(value).max(0.0)
    }
}

impl From<TargetScale> for Summary {
    fn from(scale: TargetScale) -> Self {
        match scale {
            TargetScale::Linear => Self::of("target_scale", "linear"),
            TargetScale::Sqrt => Self::of("target_scale", "sqrt"),
            TargetScale::Log { shift } => {
                Self::of("target_scale", "log").with("target_offset", shift)
            }
        }
    }
}
