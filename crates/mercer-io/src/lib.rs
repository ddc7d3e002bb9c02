#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

#[cfg(feature = "xlsx")]
mod archive;
mod array;
mod blocks;
mod compression;
mod dataset;
mod error;
mod folder;
mod format;
mod libsvm;
mod limits;
mod mps;
mod read;
mod source;
pub mod table;
mod text;

pub use array::npy::write_npy;
pub use dataset::{Dataset, Format};
pub use error::{Cause, Error};
pub(crate) use error::{Fault, Result};
pub use folder::list_folder;
pub use limits::*;
pub use mercer_data::{Labels, Place, Places};
pub use mercer_linalg::Matrix;
pub use mps::{Bounded, MpsCause, Program};
pub use read::*;
pub(crate) use source::Source;
pub use source::name_of;
