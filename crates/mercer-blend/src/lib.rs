#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod additive;
mod blend;
mod duplicates;
mod error;
mod family;
mod kernel;
mod model;
mod outcome;
mod plan;
mod problem;
mod report;
mod stacking;
mod training;

pub use blend::Blend;
pub use error::Error;
pub use family::Family;
pub use mercer_data::SplitConstraints;
pub use mercer_estimator::shared::*;
pub use mercer_nn::table::Column;
pub use model::{BlendModel, Ensemble};
pub use report::{BlendReport, Entry};
