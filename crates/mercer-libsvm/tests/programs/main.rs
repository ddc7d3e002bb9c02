//! The executables, run as a user runs them.

mod files;
mod liblinear;
mod sandbox;
mod svm;
