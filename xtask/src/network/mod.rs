//! Neural networks, against PyTorch.

pub(crate) mod bench;
pub(crate) mod conformance;
mod models;
mod work;
