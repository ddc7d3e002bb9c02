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

/// (0, 1), (0, 2), …, (1, 2), …: the order of a model's machines. A positive score is for the first.
fn class_pairs(classes: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..classes).flat_map(move |first| (first + 1..classes).map(move |second| (first, second)))
}
