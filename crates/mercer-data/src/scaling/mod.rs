//! Brings features to a common scale: `summary` measures the columns, `rules` picks a map for
//! each, and `scaler` applies the maps in place.

mod rules;
mod scaler;
mod slots;
mod summary;

use std::fmt;

pub use scaler::Scaler;
use serde::{Deserialize, Serialize};
pub use summary::FeatureSummary;

use crate::input::InputError;

/// The feature scaling that a user asks for.
///
/// Sparse data stays sparse: in a sparse matrix that is less than half full, a column that is
/// mostly zero is divided but never shifted. Distances between rows are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scaling {
    /// Whichever of [`Method::None`], [`Method::Shared`] and [`Method::ByColumn`] suits the data.
    #[default]
    Auto,
    /// The features as they are.
    None,
    /// Each column to the range from 0 to 1.
    MinMax,
    /// Standardisation: each column to mean 0 and variance 1.
    #[doc(alias("StandardScaler", "z-score"))]
    Standard,
}

/// The scaling that was done.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Method {
    /// The features as they are.
    None,
    /// Each column to the range from 0 to 1.
    MinMax,
    /// Each column to mean 0 and variance 1.
    Standard,
    /// The columns are in one unit, as pixels are, and are all divided by this number.
    Shared(f64),
    /// Each column to a spread of about 1, in a way that leaves rare values small.
    ByColumn,
    /// Each column by how much it matters to the target.
    Learnt,
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => write!(formatter, "none"),
            Self::MinMax => write!(formatter, "each feature to a range of 1"),
            Self::Standard => write!(formatter, "each feature to a variance of 1"),
            Self::Shared(divisor) => write!(formatter, "features divided by {divisor}"),
            Self::ByColumn => write!(formatter, "each feature by its own spread"),
            Self::Learnt => write!(formatter, "each feature by its learnt relevance"),
        }
    }
}

/// The map x ↦ (x − `shift`) / `divisor`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Affine {
    /// The value that becomes 0.
    pub shift: f64,
    /// The distance that becomes 1.
    pub divisor: f64,
}

impl Affine {
    /// The map that changes nothing.
    pub const IDENTITY: Self = Self::dividing(1.0);

    const fn dividing(divisor: f64) -> Self {
        Self { shift: 0.0, divisor }
    }

    /// The map that gives `values` mean 0 and variance 1. `weights` are as [`FeatureSummary::of`] takes them.
    pub fn standardising(values: &[f64], weights: Option<&[f64]>) -> Result<Self, InputError> {
        let column = mercer_linalg::MatrixView::dense(values, values.len(), 1);
        let summary = FeatureSummary::try_of(column.expect("one column"), weights)?;
        Ok(summary.scaler(Scaling::Standard).map(0))
    }

    /// Scales a value.
    #[inline]
    pub fn apply(self, value: f64) -> f64 {
        (value - self.shift) / self.divisor
    }

    /// Returns a scaled value to its own units.
    pub fn undo(self, scaled: f64) -> f64 {
        scaled * self.divisor + self.shift
    }
}
