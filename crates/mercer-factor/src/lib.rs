//! K = LDLᵀ for the matrices of interior-point methods, on faer.
//!
//! Those are *quasi-definite*: a positive definite block, then a negative definite one. Such a
//! matrix factors in any order with no pivoting (Vanderbei 1995), so one order, chosen for
//! sparsity, serves every matrix of a pattern.
//!
//! ```
//! use mercer_factor::Ldlt;
//!
//! // K = [2 1; 1 −1], whose first pivot is positive.
//! let mut factors = Ldlt::analyse(2, 1, &[[1, 0]], usize::MAX)?;
//! factors.set_off_diagonal(&[1.0]);
//! factors.factor(&[2.0, -1.0])?;
//! let mut x = [4.0, -1.0];
//! factors.solve(&mut x);
//! assert!((x[0] - 1.0).abs() + (x[1] - 2.0).abs() < 1e-15);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing here is generic, so faer is compiled once, whatever changes in the crates above.
//! A slice of the wrong length or an index out of range panics, as it does in a slice.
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
    if pivots.all(|(pivot, is_positive)| (pivot > 0.0) == is_positive) {
        Ok(())
    } else {
        Err(BadPivot::Sign)
    }
}

/// The caller's rayon pool, for work that repays waking it.
fn threads(multiplications: f64) -> faer::Par {
    if multiplications > 3e7 && rayon::current_num_threads() > 1 {
        faer::Par::rayon(0)
    } else {
        faer::Par::Seq
    }
}
