#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod calendar;
mod checked;
mod class_names;
mod classes;
mod folds;
mod holdout;
pub mod input;
mod intervals;
mod labels;
mod merges;
pub mod metrics;
mod places;
mod ranks;
mod scaling;
mod splitting;
mod target_scale;
mod tf_idf;
mod weighting;

pub use calendar::Calendar;
pub use class_names::ClassNames;
pub use classes::{Classes, UnorderedLabel, class_pairs, pair_number};
pub use folds::Folds;
pub use holdout::Holdout;
pub use intervals::Intervals;
pub use labels::{Labels, NotANumber, parse_number};
pub use merges::Merges;
pub use places::{Place, Places};
pub use ranks::Ranks;
pub use scaling::{Affine, FeatureSummary, Method, Scaler, Scaling};
pub use splitting::{Split, SplitConstraints};
pub use target_scale::TargetScale;
pub use tf_idf::TfIdf;
pub use weighting::{Weighting, most_probable};
