//! The suites for kernel SVMs.

pub(crate) mod bench;
pub(crate) mod conformance;
mod handover;
mod problem;
