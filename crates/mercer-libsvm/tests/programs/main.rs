//! The executables, run as a user runs them.

mod liblinear;
mod sandbox;
mod svm;
