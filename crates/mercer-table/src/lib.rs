#![doc = include_str!("../README.md")]
//!
//! [`Typed::infer`] decides what each column is, once. An [`Encoding`] is fitted to the training
//! rows alone, so each fold can have its own. An [`Intake`] reads later tables by column name.
#![forbid(unsafe_code)]

mod amounts;
mod categories;
pub mod cell;
mod cells;
mod choices;
mod encoding;
mod error;
mod gathering;
mod identifier;
mod inference;
mod intake;
mod lexicon;
mod matrix;
mod piece;
mod reader;
mod suffix;
mod surprises;
mod table;
mod typed;

pub use categories::{MAX_CATEGORIES, Vocabulary};
pub use choices::{Choices, Conventions, DateOrder, Decimal};
pub use encoding::{Contents, Encoding, Source};
pub use error::{Error, Fault};
pub use gathering::Gathering;
pub use intake::Intake;
pub use piece::Piece;
pub use surprises::Surprises;
pub use table::Table;
pub use typed::{Role, Typed};
