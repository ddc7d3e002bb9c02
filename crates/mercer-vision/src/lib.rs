#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod caption;
pub mod classifier;
mod drawing;
mod error;
mod folder;
pub mod hub;
mod networks;
mod picture;
mod pictures;
mod pretrained;
pub mod scene;
mod weights;

pub use error::Error;
pub use folder::Listing;
pub use mercer_nn::Fit;
pub use networks::{Architecture, Input, Network};
pub use picture::{Filter, MAX_PIXELS, Normalisation, Picture, Preprocessing, Region};
pub use pictures::Pictures;
pub use pretrained::{Pretrained, Source, class_names};
