#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod limits;
mod monitor;
mod oversight;
mod status;

pub use limits::Limits;
pub use monitor::{Monitor, Observer, Progress};
pub use oversight::Oversight;
pub use status::Status;
