//! LIBSVM's and LIBLINEAR's executables and model files, on Mercer's solvers.
#![forbid(unsafe_code)]
#![allow(dead_code)]

mod decimal;
mod error;
mod examples;
mod flags;
mod folds;
mod output;
mod program;
mod report;
mod words;

pub use error::{Error, Malformed};
pub use program::{Console, Program, run};
