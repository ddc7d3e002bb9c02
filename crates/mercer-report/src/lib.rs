#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod draw;
mod measure;
mod report;
mod rows;
mod search;
mod sections;
pub mod words;

pub use measure::Trace;
pub use report::Report;
pub use rows::Rows;
pub use search::{Scale, Search, SearchAxis, Trial};
