#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod audio;
mod catalogue;
mod error;
mod excerpt;
mod listeners;
mod mel;
mod model;
mod naming;
mod network;
mod questions;
mod track;
mod training;

pub use audio::{MAX_SECONDS, RATE, RATES, read_samples};
pub use catalogue::{Catalogue, Heard};
pub use error::Error;
pub use excerpt::{Excerpt, MIN_SECONDS};
pub use listeners::Listeners;
pub use mel::Mel;
pub use model::Model;
pub use naming::Naming;
pub use network::LAYERS;
pub use questions::{Auc, Peak};
pub use track::{Clip, Track};
pub use training::{Fit, Report, Training};
