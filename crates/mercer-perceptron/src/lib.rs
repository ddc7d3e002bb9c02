#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod certificate;

mod decide;
mod dual;
mod error;
mod examples;
mod primal;
mod report;
mod schedule;
mod settings;

pub use certificate::Certificate;
pub use dual::{Dual, DualModel, Machine};
pub use error::Error;
pub use mercer_data::input::InputError;
pub use mercer_kernel::{
    Kernel, Linear, Polynomial, PositiveSemidefinite, Precomputed, Rbf, Sigmoid, StandardKernel,
};
pub use mercer_linalg::{Matrix, MatrixView, Row};
pub use mercer_monitor::{Limits, Observer, Progress, Status};
pub use primal::{Online, Patience, Plane, Primal, PrimalModel, Weighted};
pub use report::{Fit, Report};
pub use settings::{DEFAULT_PASSES, Perceptron};
