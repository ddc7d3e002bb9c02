//! Linear models trained on w itself, for millions of sparse rows, with a certificate for every fit.
//!
//! Each minimises penalty(w) + C·Σ loss(w·xᵢ + b), and stops when the duality gap proves that the
//! objective is within a given share of the optimum.
//!
//! ```
//! use mercer_linear::{Classifier, Loss, Status};
//!
//! let x = [[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]];
//! let labels = ["yes", "yes", "no"];
//! let fit = Classifier::new(Loss::Logistic).c(100.0).fit(&x, &labels)?;
//! assert_eq!(fit.report.status, Status::Optimal);
//! assert_eq!(fit.model.predict(&[[0.0, 1.0], [5.0, 5.0]])?, ["no", "yes"]);
//! assert!(fit.model.probabilities(&[[5.0, 5.0]])?[1] > 0.99);
//!
//! // Trust nothing: recompute the certificate from the model and the data.
//! assert!(fit.model.certify(&x, &labels)?.relative_gap() <= 1e-4);
//! # Ok::<(), mercer_linear::Error>(())
//! ```
#![forbid(unsafe_code)]

mod certificate;
mod choices;
mod classifier;
mod design;
mod error;
mod functions;
mod one_class;
mod problem;
mod regressor;
mod report;
mod settings;
mod solver;
mod team;
mod term;
mod trained;

pub use certificate::Certificate;
pub use choices::{Intercept, Loss, Method, Penalty, RegressionLoss};
pub use classifier::{Classifier, ClassifierModel, probabilities_from_scores};
pub use error::Error;
pub use functions::Functions;
pub use mercer_data::input::InputError;
pub use mercer_linalg::{Matrix, MatrixView};
pub use mercer_monitor::{Limits, Observer, Progress, Status};
pub use one_class::{OneClass, OneClassModel};
pub use regressor::{Regressor, RegressorModel};
pub use report::{Fit, Part, Report};
