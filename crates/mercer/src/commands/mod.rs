//! One module for each subcommand.

pub(crate) mod caption;
pub(crate) mod completions;
mod drawings;
pub(crate) mod evaluate;
mod fitting;
pub(crate) mod image;
pub(crate) mod inspect;
pub(crate) mod predict;
pub(crate) mod qp;
pub(crate) mod recommend;
pub(crate) mod scene;
pub(crate) mod text;
pub(crate) mod train;
