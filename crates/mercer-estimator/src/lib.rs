#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod certificate;
mod cross_validation;
pub mod file;
mod fit;
mod grid_search;
#[cfg(feature = "linfa")]
mod linfa;
mod methods;
mod scaling;
mod task;
mod traits;

/// What every model crate exports.
pub mod shared {
    pub use mercer_data::Scaling;
    pub use mercer_data::input::InputError;
    pub use mercer_linalg::{AsVector, CowMatrix, IntoMatrix, Matrix, MatrixView, Row, ShapeError};
    pub use mercer_monitor::{Limits, Observer, Oversight, Progress, Status};
    pub use mercer_store::Error as FileError;

    pub use crate::cross_validation::{CrossValidation, Scores, Scoring};
    pub use crate::fit::{Fit, FitWithParts, HasStatus};
    pub use crate::grid_search::{GridReport, GridSearch};
    #[cfg(feature = "linfa")]
    pub use crate::linfa::{Linfa, LinfaError};
    pub use crate::scaling::{ScaledModel, WithScaling};
    pub use crate::task::{Classification, Regression, Task};
    pub use crate::traits::{Estimator, FitResult, Predictor};
}

pub use certificate::Certificate;
pub use cross_validation::check_constraints;
#[doc(hidden)]
pub use mercer_data::input;
#[doc(hidden)]
pub use serde;
#[doc(inline)]
pub use shared::*;

/// Compiles the reading and writing of a model's long vectors here, once, as `mercer-linalg` does
/// its micro-kernels.
#[doc(hidden)]
#[inline(never)]
pub fn instances() -> [*const (); 2] {
    use mercer_linalg::Matrix;
    use mercer_store::{Reader, Section, Writer};
    fn add<'a>(writer: &mut Writer<'a>, section: Section<'a>, matrix: &'a Matrix) {
        writer.add(section, matrix);
    }
    [Reader::take::<Matrix> as _, add as _]
}
