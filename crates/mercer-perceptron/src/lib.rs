#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod certificate;
mod dual;
mod error;
mod examples;
mod fit;
mod predict;
mod primal;
mod report;
mod schedule;
mod settings;

pub use certificate::Certificate;
pub use dual::{Dual, DualModel, Machine};
pub use error::Error;
pub use fit::{Form, SampleWeights};
pub use mercer_estimator::shared::*;
pub use mercer_kernel::{
    Kernel, Laplace, Linear, Matern, Polynomial, PositiveSemidefinite, Precomputed, Rbf, Sigmoid,
    StandardKernel,
};
pub use primal::{Online, Patience, Plane, Primal, PrimalModel, Weighted};
pub use report::{Fit, Report};
pub use settings::{DEFAULT_PASSES, Perceptron};
