#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod alphabet;
pub mod cells;
mod corpus;
mod error;
mod model;
mod network;
mod reading;
mod sampling;
mod settings;
mod training;

pub use alphabet::{Alphabet, MAX_ALPHABET};
pub use corpus::{Corpus, MIN_CHARACTERS};
pub use error::Error;
pub use mercer_estimator::{
    FileError, Fit, HasStatus, Limits, Observer, Oversight, Progress, Status,
};
pub use mercer_nn::{self as nn, Report};
pub use model::LanguageModel;
pub use network::{Design, Kind};
pub use sampling::{Sampler, Sampling};
pub use settings::Settings;
