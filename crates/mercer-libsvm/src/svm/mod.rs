//! LIBSVM's model file, and its three programs.

mod file;
mod kernel;
mod kind;
mod model;
mod predict;
mod probability;
mod scale;
mod train;
mod vote;

pub use kind::Kind;
pub use model::Model;
pub use predict::PREDICT;
pub use scale::SCALE;
pub use train::TRAIN;
