//! The suite for perceptrons.

pub(crate) mod bench;
mod sets;
