#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

#[cfg(feature = "interior-point")]
pub mod convex;
pub mod descent;
#[cfg(feature = "interior-point")]
pub mod qp;
pub mod smo;
mod vectors;

pub use mercer_monitor::{Limits, Monitor, Observer, Progress, Status};
