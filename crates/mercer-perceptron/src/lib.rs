//! Rosenblatt's perceptron: visit the rows, and wherever y(w·x + b) ≤ 0, add rate·y·x to w and
//! rate·y to b. In primal form it keeps w. In dual form it keeps α, the rate times each row's
//! mistakes, and needs only dot products, so any kernel will do.
//!
//! ```
//! use mercer_perceptron::{Linear, Perceptron, Status};
//!
//! let x = [[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]];
//! let labels = [1, 1, -1];
//!
//! let fit = Perceptron::primal().fit(&x, &labels)?;
//! assert_eq!(fit.report.status, Status::Optimal);
//! let plane = fit.model.planes().next().unwrap();
//! assert_eq!((plane.weights, plane.bias), (vec![(0, 1.0), (1, 1.0)], -3.0));
//! assert_eq!((fit.report.mistakes, fit.report.certificate.mistake_bound), (7, Some(286.0)));
//!
//! let fit = Perceptron::dual(Linear).fit(&x, &labels)?;
//! let machine = fit.model.machines().next().unwrap();
//! assert_eq!((machine.alpha(), machine.bias), (vec![(0, 2.0), (2, 5.0)], -3.0));
//! assert_eq!(fit.model.predict(&[[0.0, 1.0], [5.0, 5.0]])?, [-1, 1]);
//! # Ok::<(), mercer_perceptron::Error>(())
//! ```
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
pub use primal::{Online, Plane, Primal, PrimalModel};
pub use report::{Fit, Report};
pub use settings::{DEFAULT_PASSES, Perceptron};
