#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod dense;
mod ldlt;
mod schur;
mod sparse;
mod triangular;

pub use dense::DenseLdlt;
pub use ldlt::{Ldlt, Path};

/// Why a matrix is not quasi-definite, as far as `f64` can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPivot {
    /// The factors cannot be used.
    #[error("a pivot is zero or not finite")]
    Zero,
    /// The factors can be used, but may be far from the matrix.
    #[error("a pivot has the wrong sign")]
    Sign,
}

/// The factors would not fit in the memory allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the factorisation needs {} MiB, which is past the memory limit", bytes.div_ceil(1 << 20))]
pub struct TooLarge {
    /// What they need.
    pub bytes: usize,
}

impl TooLarge {
    fn check(entries: usize, bytes_each: usize, memory: usize) -> Result<(), Self> {
        let bytes = entries.saturating_mul(bytes_each);
        if bytes > memory { Err(Self { bytes }) } else { Ok(()) }
    }
}

/// Takes each pivot with whether it should be positive.
fn check_signs(mut pivots: impl Iterator<Item = (f64, bool)>) -> Result<(), BadPivot> {
    let agree = pivots.all(|(pivot, is_positive)| (pivot > 0.0) == is_positive);
    if agree { Ok(()) } else { Err(BadPivot::Sign) }
}

/// The caller's rayon pool, for work that repays waking it.
fn threads(multiplications: f64) -> faer::Par {
    let is_worthwhile = multiplications > 3e7 && rayon::current_num_threads() > 1;
    if is_worthwhile { faer::Par::rayon(0) } else { faer::Par::Seq }
}
