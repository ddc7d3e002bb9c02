//! LIBSVM's model file.

pub(crate) mod file;
pub(crate) mod kernel;
mod kind;
mod model;
pub(crate) mod probability;
mod vote;

pub use kind::Kind;
pub use model::Model;
