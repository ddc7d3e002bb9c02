//! The scale on which a regression is fitted. Prices and counts have effects that multiply and
//! errors that grow with their size, which a root or a logarithm evens out.
//!
//! Box and Cox, "An analysis of transformations" (1964).

use serde::{Deserialize, Serialize};

/// A rising map of a target. All but `Linear` are for one that is never below zero.
#[doc(alias("TransformedTargetRegressor", "Box-Cox"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum TargetScale {
    /// y.
    #[default]
    Linear,
    /// √y.
    Sqrt,
    /// ln(y + shift).
    Log {
        /// Keeps 0 finite.
        shift: f64,
    },
}

impl TargetScale {
    /// The scale on which `targets` are least skewed: `Linear`, unless they are never below zero and
    /// clearly have a long upper tail.
    pub fn fitting(targets: &[f64]) -> Self {
        const CLEAR_SKEWNESS: f64 = 0.5;
        if targets.iter().any(|&it| it < 0.0) || Self::Linear.skewness(targets) < CLEAR_SKEWNESS {
            return Self::Linear;
        }
        let log = Self::log(targets);
        if log.skewness(targets).abs() < Self::Sqrt.skewness(targets).abs() {
            log
        } else {
            Self::Sqrt
        }
    }

    /// The logarithm, with a shift that keeps the least of `targets` from becoming outliers.
    pub fn log(targets: &[f64]) -> Self {
        let mean = targets.iter().sum::<f64>() / targets.len() as f64;
        let least = targets.iter().copied().fold(f64::INFINITY, f64::min);
        Self::Log { shift: if mean > 0.0 { (mean / 20.0 - least).max(0.0) } else { 1.0 } }
    }

    /// The target on this scale.
    pub fn apply(self, target: f64) -> f64 {
        match self {
            Self::Linear => target,
            Self::Sqrt => target.sqrt(),
            Self::Log { shift } => (target + shift).ln(),
        }
    }

    /// Undoes [`apply`](Self::apply). Only `Linear` goes below zero.
    pub fn undo(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Sqrt => value.max(0.0).powi(2),
            Self::Log { shift } => (value.exp() - shift).clamp(0.0, f64::MAX),
        }
    }

    /// 0 for a constant.
    fn skewness(self, targets: &[f64]) -> f64 {
        let (values, count) =
            (Vec::from_iter(targets.iter().map(|&it| self.apply(it))), targets.len());
        let mean = values.iter().sum::<f64>() / count as f64;
        let moment =
            |power| values.iter().map(|it| (it - mean).powi(power)).sum::<f64>() / count as f64;
        Some(moment(3) / moment(2).powf(1.5)).filter(|it| it.is_finite()).unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_that_made_the_targets_is_found() {
        let of =
            |map: fn(f64) -> f64| Vec::from_iter((0..=200).map(|at| map(f64::from(at) / 100.0)));
        assert_eq!(TargetScale::fitting(&of(|it| it)), TargetScale::Linear);
        assert_eq!(TargetScale::fitting(&of(|it| it * it)), TargetScale::Sqrt);
        assert_eq!(TargetScale::fitting(&of(f64::exp)), TargetScale::Log { shift: 0.0 });
        assert_eq!(TargetScale::fitting(&of(|it| it.exp() - 2.0)), TargetScale::Linear);
        assert_eq!(TargetScale::fitting(&[3.0; 9]), TargetScale::Linear);
    }

    #[test]
    fn undoing_gives_the_target_and_nothing_below_zero() {
        assert_eq!(TargetScale::Sqrt.undo(3.0), 9.0);
        let log = TargetScale::Log { shift: 1.0 };
        assert!((log.undo(log.apply(5.0)) - 5.0).abs() < 1e-14);
        assert_eq!([log.undo(-9.0), TargetScale::Sqrt.undo(-9.0)], [0.0; 2]);
    }
}
