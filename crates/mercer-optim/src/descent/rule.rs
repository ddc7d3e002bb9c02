//! Rules that move each parameter by its own gradient and its own past.
//!
//! Each is a plain loop for the compiler to vectorise. It fuses no multiplication with an addition,
//! so the bits are the same on every instruction set and however a slice is split.

use mercer_linalg::Real;
use mercer_linalg::simd::vectorized;
use serde::{Deserialize, Serialize};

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

/// Some parameters, their gradient, and their running moments. A moment that is not kept is empty.
pub(super) struct Part<'a, T> {
    pub(super) x: &'a mut [T],
    pub(super) gradient: &'a [T],
    pub(super) moments: [&'a mut [T]; 2],
}

/// What is the same for every parameter in one step.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) rate: f64,
    /// What each moment is divided by, for having started at 0.
    pub(super) corrections: [f64; 2],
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

    /// The pace of step `number`, counted from 1.
    pub(super) fn pace(&self, rate: f64, number: u64) -> Pace {
        let corrections = match self {
            Self::Sgd(_) => [1.0; 2],
            Self::Adam(adam) => adam.corrections(number),
        };
        Pace { rate, corrections }
    }

    pub(super) fn apply<T: Real>(&self, pace: Pace, part: Part<'_, T>) {
        vectorized(
            #[inline(always)]
            move || match self {
                Self::Sgd(sgd) => sgd.apply(pace, part),
                Self::Adam(adam) => adam.apply(pace, part),
            },
        );
    }
}

/// A moment, or 0 once it is nearly subnormal. With no gradient to feed it, it would settle among
/// the subnormal numbers, which some processors take a hundred times as long over.
#[inline(always)]
pub(super) fn flushed<T: Real>(moment: T) -> T {
    let tiny = if size_of::<T>() == 4 { 1e-36 } else { 1e-300 };
    if T::from_f64(moment.into().abs()) < T::from_f64(tiny) { T::default() } else { moment }
}
