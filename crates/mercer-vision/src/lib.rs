#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod caption;
pub mod classifier;
mod drawing;
mod error;
mod folder;
pub mod hub;
mod image;
mod images;
mod networks;
mod pretrained;
pub mod scene;
mod weights;

pub use self::image::{Filter, MAX_PIXELS, Normalisation, Picture, Preprocessing, Region};
pub use error::Error;
pub use folder::Listing;
pub use images::Pictures;
pub use mercer_data::{ClassNames, Labels};
pub use mercer_estimator::{
    FileError, Fit, HasStatus, Limits, Observer, Oversight, Progress, Status,
};
pub use networks::{Architecture, Input, Network};
pub use pretrained::{Pretrained, Source, class_names};
pub use {mercer_io as io, mercer_nn as nn, mercer_svm as svm};
