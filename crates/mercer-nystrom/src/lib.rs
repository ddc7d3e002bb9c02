#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod error;
mod landmarks;
mod logistic;
mod loss;
mod machine;
mod report;
mod ridge;
mod scales;
mod settings;
mod solver;

pub use error::Error;
use error::Result;
pub use logistic::{KernelLogistic, KernelLogisticModel};
#[doc(inline)]
pub use mercer_estimator::Certificate;
pub use mercer_estimator::shared::*;
pub use mercer_kernel::{
    Error as KernelError, Kernel, Laplace, Linear, Matern, Polynomial, PositiveSemidefinite,
    Precomputed, Product, Rbf, Scaled, StandardKernel, Sum,
};
pub use report::{Fit, Report};
pub use ridge::{KernelRidge, KernelRidgeModel};
pub use scales::{LearntScales, ScaleLearning};
