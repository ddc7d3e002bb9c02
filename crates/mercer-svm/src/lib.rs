#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod certificate;
mod dual;
mod error;
mod machines;
mod nu;
mod one_class;
mod search;
mod settings;
mod shortcut;
mod solver;
mod start;
mod svc;
mod svr;
mod workers;

pub use certificate::{Certificate, Fit, Report};
pub use error::Error;
pub use mercer_data::input::InputError;
pub use mercer_data::metrics::Merit;
pub use mercer_kernel::{
    Kernel, Linear, Polynomial, PositiveSemidefinite, Precomputed, Rbf, Sigmoid, StandardKernel,
};
pub use mercer_linalg::{Matrix, MatrixView, Row};
pub use mercer_monitor::{Limits, Observer, Progress, Status};
pub use one_class::{OneClass, OneClassModel};
pub use search::{
    Features, Judge, MakeMatrix, Predictions, Score, Search, Setting, Split, Trial, Trials, Tuned,
    Validation,
};
pub use svc::{Calibration, MAX_CLASSES, Pair, RowMargin, Svc, SvcModel, couple};
pub use svr::{Svr, SvrModel};
