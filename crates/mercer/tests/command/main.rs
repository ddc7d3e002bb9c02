//! The command, end to end.

mod defaults;
mod files;
mod inspect;
#[cfg(unix)]
mod interrupt;
mod predict;
mod sandbox;
mod stopping;
mod train;
mod usage;
