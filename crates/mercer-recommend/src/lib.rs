#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod candidates;
mod error;
mod evaluation;
pub mod factorisation;
mod file;
mod ids;
mod interactions;
mod log;
mod ranking;
mod recommender;
mod settings;
mod split;
mod stages;
mod timelines;
mod top;
mod tower;
mod training;

pub use error::Error;
pub(crate) use error::Result;
pub use evaluation::{Evaluation, Quality};
pub use ids::Ids;
pub use interactions::{History, Interactions};
pub use log::{Log, MAX_AMOUNT, Repeats};
pub use mercer_estimator::{
    FileError, Fit, HasStatus, Limits, Observer, Oversight, Progress, Status,
};
pub use mercer_nn as nn;
pub use recommender::{Notes, Recommendations, Recommender, Request, Stage};
pub use settings::Settings;
pub use top::{Scored, top_items};
pub use training::Report;
