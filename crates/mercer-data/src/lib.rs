//! Data in memory.
#![forbid(unsafe_code)]

mod classes;

pub use classes::{Classes, UnorderedLabel};
