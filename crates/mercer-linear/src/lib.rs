#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod certificate;
mod classifier;
mod dense_scores;
mod design;
mod error;
mod functions;
mod model;
mod one_class;
mod options;
mod problem;
mod regressor;
mod report;
mod settings;
mod solver;
mod term;
mod trained;
mod workers;

pub use classifier::{Classifier, ClassifierModel, probabilities_from_scores};
pub use error::Error;
pub use functions::Functions;
#[doc(inline)]
pub use mercer_estimator::Certificate;
pub use mercer_estimator::shared::*;
pub use one_class::{OneClass, OneClassModel};
pub use options::{Intercept, Loss, Method, Penalty, RegressionLoss};
pub use regressor::{Regressor, RegressorModel};
pub use report::{Fit, Part, Report};
