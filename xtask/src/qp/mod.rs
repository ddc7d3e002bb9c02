//! Quadratic programs: the Maros-Mészáros set.

pub(crate) mod bench;
pub(crate) mod conformance;
mod judge;
mod set;
