//! LIBSVM's and LIBLINEAR's executables and model files, on Mercer's solvers.
//!
//! ```
//! let file = "svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv 2\nrho 2\n\
//!             label 1 -1\nnr_sv 1 1\nSV\n0.25 1:3 2:3\n-0.25 1:1 2:1\n";
//! let model = mercer_libsvm::svm::Model::read(file.as_bytes())?;
//!
//! // Index i is column i, so column 0 is unused.
//! assert_eq!(model.predict(&[[0.0, 4.0, 3.0], [0.0, 0.0, 1.0]])?, [1.0, -1.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod decimal;
mod error;
mod examples;
mod flags;
mod folds;
pub mod liblinear;
mod output;
mod program;
mod report;
mod request;
pub mod svm;
mod words;

pub use error::{Error, Malformed};
pub use program::{Console, Program, run};
