//! Data in memory.
#![forbid(unsafe_code)]

mod classes;
mod labels;

pub use classes::{Classes, UnorderedLabel};
pub use labels::{Labels, NotANumber};
