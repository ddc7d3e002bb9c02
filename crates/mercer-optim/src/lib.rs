#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

#[cfg(feature = "interior-point")]
pub mod convex;
#[cfg(any(feature = "descent", not(any(feature = "interior-point", feature = "smo"))))]
pub mod descent;
#[cfg(feature = "interior-point")]
pub mod qp;
#[cfg(feature = "interior-point")]
mod rank;
#[cfg(any(feature = "smo", not(any(feature = "descent", feature = "interior-point"))))]
pub mod smo;
#[cfg_attr(not(all(feature = "descent", feature = "interior-point")), allow(dead_code))]
mod vectors;

#[cfg(feature = "interior-point")]
pub use mercer_factor::TooLarge;
pub use mercer_linalg::{IntoMatrix, Matrix, MatrixView, Real, ShapeError};
pub use mercer_monitor::{Limits, Monitor, Observer, Progress, Status};
