//! One body for every instruction set and both precisions.
//!
//! Write a [`Task`] in terms of [`Vector`], and hand it to [`InstructionSet::run`]. Everything that
//! the task calls must be `#[inline(always)]`: a function left out of line is compiled for the
//! baseline processor, and is many times slower.

#[cfg(target_arch = "x86_64")]
mod exp2_table;
mod functions;
mod instruction_set;
#[cfg(feature = "panel")]
mod integers;
#[cfg(feature = "panel")]
mod powers;
#[cfg(any(feature = "network", feature = "panel"))]
mod prefetch;
mod real;
mod sums;
#[cfg(any(feature = "network", feature = "panel"))]
mod tile;
mod vector;

#[cfg(any(feature = "network", feature = "panel"))]
pub(crate) use instruction_set::outlined;
pub use instruction_set::{InstructionSet, vectorized};
#[cfg(feature = "panel")]
pub(crate) use powers::{COUNTS, Powers};
#[cfg(any(feature = "network", feature = "panel"))]
pub(crate) use prefetch::{prefetch, prefetch_at};
pub use pulp::{Simd, WithSimd as Task};
pub use real::Real;
pub use sums::{dot, sum_of_terms};
#[cfg(any(feature = "network", feature = "panel"))]
pub(crate) use tile::TileShape;
pub use vector::Vector;

/// The most lanes that any register has. Lengths padded to it suit every instruction set.
pub const MAX_LANES: usize = 16;
