//! What every long computation shares: limits, an observer, and the reasons for stopping.
//!
//! ```
//! use mercer_monitor::{Limits, Monitor, Progress, Status};
//! use std::ops::ControlFlow;
//!
//! let close_enough = |progress: &Progress| {
//!     if progress.violation < 0.1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
//! };
//! let monitor = Monitor::new(Limits::default(), Some(&close_enough), 1);
//! assert_eq!(monitor.advance(10, 0.5), Ok(()));
//! assert_eq!(monitor.advance(10, 0.05), Err(Status::Cancelled));
//! ```
#![forbid(unsafe_code)]

mod limits;
mod monitor;
mod oversight;
mod status;

pub use limits::Limits;
pub use monitor::{Monitor, Observer, Progress};
pub use oversight::Oversight;
pub use status::Status;
