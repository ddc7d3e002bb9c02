//! The five drop-in programs.

mod decimal;
mod examples;
mod flags;
mod folds;
mod liblinear_train;
mod output;
mod predict;
mod program;
mod report;
mod svm_scale;
mod svm_train;

pub use liblinear_train::LIBLINEAR_TRAIN;
pub use predict::{LIBLINEAR_PREDICT, SVM_PREDICT};
pub use program::Program;
pub use svm_scale::SVM_SCALE;
pub use svm_train::SVM_TRAIN;
