//! Matrix views and the SIMD micro-kernels that work on them.

#[cfg(feature = "faer")]
mod faer_view;
mod matrix;
mod row;
mod view;

pub use matrix::{Matrix, Pattern, Values};
pub use row::Row;
pub use view::{Element, MatrixView, ShapeError};
