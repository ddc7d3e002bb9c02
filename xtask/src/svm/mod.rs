//! The suites for kernel SVMs.

pub(crate) mod bench;
pub(crate) mod conformance;
pub(crate) mod handover;
pub(crate) mod problem;
