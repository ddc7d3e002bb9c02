//! The executables, run as a user runs them.

mod sandbox;
mod svm;
