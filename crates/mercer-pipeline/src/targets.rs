//! Labels as the numbers that a model learns and predicts.

use mercer_data::{Affine, ClassNames};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::target_curve::Curve;

/// The class number of a label that training never saw. No prediction equals it.
pub(crate) const UNKNOWN_CLASS: u32 = u32::MAX;
const OTHER_TASK: Error = Error::OtherData("it was encoded for another task");

/// How labels become [`Targets`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum TargetEncoding {
    Classes(ClassNames),
    Number(Affine),
    /// -1 for an outlier, and 1 for an inlier.
    OneClass(ClassNames),
    /// A number that goes through the curve first.
    Curved(Curve, Affine),
}

impl TargetEncoding {
    pub(crate) fn one_class() -> Self {
        Self::OneClass(ClassNames::of(&["-1", "1"].into_iter().collect()).0)
    }

    /// A regression's target on the model's scale.
    pub(crate) fn scaled(&self, target: f64) -> f64 {
        match *self {
            Self::Number(map) => map.apply(target),
            Self::Curved(curve, map) => map.apply(curve.apply(target)),
            _ => target,
        }
    }

    /// The target that was [`scaled`](Self::scaled).
    pub(crate) fn truth(&self, scaled: f64) -> f64 {
        match *self {
            Self::Number(map) => map.undo(scaled),
            Self::Curved(curve, map) => curve.undo(map.undo(scaled)),
            _ => scaled,
        }
    }

    /// A model's output in the target's own units.
    pub(crate) fn prediction(&self, output: f64) -> f64 {
        match *self {
            Self::Curved(curve, map) => curve.predict(map.undo(output)),
            _ => self.truth(output),
        }
    }
}

/// A target or a prediction for each row.
#[derive(Clone, Debug, PartialEq)]
pub enum Targets {
    /// Indices into the sorted class names. Of one class, 0 is an outlier and 1 an inlier.
    Classes(Vec<u32>),
    /// A regression's.
    Numbers(Vec<f64>),
}

impl Targets {
    pub(crate) fn classes(&self) -> Result<&[u32], Error> {
        if let Self::Classes(classes) = self { Ok(classes) } else { Err(OTHER_TASK) }
    }

    pub(crate) fn numbers(&self) -> Result<&[f64], Error> {
        if let Self::Numbers(numbers) = self { Ok(numbers) } else { Err(OTHER_TASK) }
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        match self {
            Self::Classes(classes) => Self::Classes(rows.iter().map(|&row| classes[row]).collect()),
            Self::Numbers(numbers) => Self::Numbers(rows.iter().map(|&row| numbers[row]).collect()),
        }
    }
}

impl From<Vec<u32>> for Targets {
    fn from(classes: Vec<u32>) -> Self {
        Self::Classes(classes)
    }
}

impl From<Vec<f64>> for Targets {
    fn from(numbers: Vec<f64>) -> Self {
        Self::Numbers(numbers)
    }
}

impl From<Vec<bool>> for Targets {
    fn from(is_inlier: Vec<bool>) -> Self {
        Self::Classes(is_inlier.into_iter().map(u32::from).collect())
    }
}
