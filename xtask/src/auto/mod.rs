//! The automatic model: what `mercer tune` makes of a table, beside gradient-boosted trees.

pub(crate) mod bench;
pub(crate) mod conformance;
mod files;
mod generated;
mod run;
mod scores;
mod sets;
