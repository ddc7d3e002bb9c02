//! LIBLINEAR's model file.

mod model;
mod read;
mod solver;

pub use model::Model;
pub use solver::{Solver, Task};
