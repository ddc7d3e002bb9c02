//! Rules that move each parameter by its own gradient and its own past.
//!
//! Each is a plain loop for the compiler to vectorise. It fuses no multiplication with an addition,
//! so the bits are the same on every instruction set and however a slice is split.

use mercer_linalg::Real;
use mercer_linalg::simd::vectorized;
use serde::{Deserialize, Serialize};

use super::parameters::{Parameters, StepSize};
use super::{Adam, Error, Sgd};

/// How a gradient becomes a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Rule {
    /// Plain, momentum or Nesterov.
    Sgd(Sgd),
    /// Adam or AdamW.
    Adam(Adam),
}

impl From<Sgd> for Rule {
    fn from(sgd: Sgd) -> Self {
        Self::Sgd(sgd)
    }
}

impl From<Adam> for Rule {
    fn from(adam: Adam) -> Self {
        Self::Adam(adam)
    }
}

impl Rule {
    pub(super) fn check(&self) -> Result<(), Error> {
        match self {
            Self::Sgd(sgd) => sgd.check(),
            Self::Adam(adam) => adam.check(),
        }
    }

    /// The length of each moment, for `len` parameters.
    pub(super) fn moment_lengths(&self, len: usize) -> [usize; 2] {
        match self {
            Self::Sgd(sgd) => [if sgd.momentum > 0.0 { len } else { 0 }, 0],
            Self::Adam(_) => [len, len],
        }
    }

    pub(super) fn apply<T: Real>(&self, size: StepSize, parameters: Parameters<'_, T>) {
        vectorized(
            #[inline(always)]
            move || match self {
                Self::Sgd(sgd) => sgd.apply(size, parameters),
                Self::Adam(adam) => adam.apply(size, parameters),
            },
        );
    }
}
