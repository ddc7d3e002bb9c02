#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod decimal;
mod error;
mod examples;
mod flags;
mod folds;
pub mod liblinear;
mod output;
mod program;
mod report;
mod request;
pub mod svm;
mod words;

pub use error::{Error, Malformed};
pub use program::{Console, Program, main, run};
