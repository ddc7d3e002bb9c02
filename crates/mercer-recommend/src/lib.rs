//! Recommenders for a table of who took what.
#![forbid(unsafe_code)]

mod error;
pub mod factorisation;
mod ids;
mod interactions;
mod log;
mod top;

pub use error::Error;
pub use ids::Ids;
pub use interactions::{History, Interactions};
pub use log::{Log, MAX_AMOUNT, Repeats};
pub use top::{Scored, top_items};
