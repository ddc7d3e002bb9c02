//! LIBLINEAR's model file, and its two programs.

mod model;
mod predict;
mod read;
mod solver;
mod train;
mod write;

pub use model::Model;
pub use predict::PREDICT;
pub use solver::{Solver, Task};
pub use train::TRAIN;

use crate::Error;
use crate::examples::Examples;

impl From<mercer_linear::Error> for Error {
    fn from(error: mercer_linear::Error) -> Self {
        Self::failed(error)
    }
}

/// A model file has no place for the weight of index 0.
fn refuse_index_zero(data: &Examples, path: &std::path::Path) -> Result<(), Error> {
    if !data.has_index_zero {
        return Ok(());
    }
    let (x, cause) = (data.x.view(), "LIBLINEAR's indices start at 1, not 0");
    match (0..x.rows()).find(|&row| x.row(row).get(0) != 0.0) {
        Some(row) => Err(data.error_at(row, cause)),
        None => Err(Error::in_file(path, cause)),
    }
}
