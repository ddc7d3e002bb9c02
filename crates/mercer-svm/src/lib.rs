#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod bandwidth;
mod certificate;
mod dual;
mod error;
mod machines;
mod methods;
mod mixed_precision;
mod nu;
mod one_class;
mod search;
mod settings;
mod solver;
mod start;
mod svc;
mod svr;
mod tabulation;
mod workers;

pub use bandwidth::one_class_gamma;
pub use certificate::{Certificate, Fit, Report};
use error::Result;
pub use error::{Error, MAX_CLASSES};
pub use mercer_data::metrics::{ClassOutcomes, SelectionScore};
pub use mercer_estimator::shared::*;
pub use mercer_kernel::{
    Error as KernelError, Kernel, Laplace, Linear, Matern, Polynomial, PositiveSemidefinite,
    Precomputed, Product, Rbf, Scaled, Sigmoid, StandardKernel, Sum,
};
pub use mercer_optim::smo::Error as SolverError;
pub use one_class::{OneClass, OneClassModel};
pub use search::{
    Features, Judge, MakeMatrix, Predictions, Score, Search, SearchReport, Setting, Split, Trial,
    Trials, Tuned, Validation, WithSearch,
};
pub use svc::{Calibration, Pair, RowMargin, Svc, SvcModel, couple};
pub use svr::{Svr, SvrModel};

/// Compiles prediction for the built-in kernels here, once, as `mercer-linalg` does its micro-kernels.
#[doc(hidden)]
#[inline(never)]
pub fn instances() -> [*const (); 2] {
    [svc::vote::winners::<StandardKernel> as _, machines::Machines::<StandardKernel>::scores as _]
}
