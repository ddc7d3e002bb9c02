#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod error;
pub mod liblinear;
#[cfg(feature = "programs")]
pub mod programs;
pub mod svm;
mod tokens;

pub use error::{Error, Malformed};
pub use mercer_kernel::StandardKernel;
pub use mercer_linalg::{IntoMatrix, Matrix, MatrixView};
pub use mercer_linear::{Functions, Loss, Penalty, RegressionLoss};
