#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod audio;
mod catalogue;
mod excerpt;
mod mel;
mod model;
mod naming;
mod network;
mod queries;
mod track;
mod training;
mod users;

pub use audio::{MAX_SECONDS, RATE, RATES, read_samples};
pub use catalogue::{Catalogue, DecodedTracks};
pub use excerpt::{Excerpt, MIN_SECONDS};
pub use mel::Mel;
pub use mercer_estimator::{
    FileError, Fit, HasStatus, Limits, Observer, Oversight, Progress, Status,
};
pub use mercer_recommend::Error;
pub use model::Model;
pub use naming::Naming;
pub use network::LAYERS;
pub use queries::{Auc, Peak};
pub use track::{Clip, Track};
pub use training::{Report, Training};
pub use users::UserFactors;
pub use {mercer_nn as nn, mercer_recommend as recommend};

type Result<T, E = Error> = std::result::Result<T, E>;
