#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod scales;

pub use scales::{LearntScales, ScaleLearning};
