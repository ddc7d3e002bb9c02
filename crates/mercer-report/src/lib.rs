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
pub use mercer_monitor::Progress;
pub use mercer_pipeline::{EncodedExamples, Error, Evaluation, Pipeline, Tuning};
pub use report::Report;
pub use rows::Rows;
