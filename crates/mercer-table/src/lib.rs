#![doc = include_str!("../README.md")]
//!
//! A [`Table`]'s cells are text, or [`Value`]s whose types are known.
//! [`Typed::infer`] decides what each column is, once. An [`Encoding`] is fitted to the training
//! rows alone, so each fold can have its own. An [`Intake`] reads later tables by column name.
#![forbid(unsafe_code)]

mod amounts;
mod categories;
pub mod cell;
mod cells;
mod choices;
mod column;
mod encoding;
mod error;
mod gathering;
mod identifier;
mod inference;
mod intake;
mod lexicon;
mod matrix;
mod piece;
mod positions;
mod reader;
mod sign;
mod suffix;
mod surprises;
mod table;
mod typed;
mod value;
mod version_1;
mod vocabulary;

pub use categories::MAX_CATEGORIES;
pub use choices::{Choices, Conventions, DateOrder, Decimal};
pub use column::{Column, Origin};
pub use encoding::{Contents, Encoding, Source};
pub use error::{Error, Fault};
pub use gathering::Gathering;
pub use intake::Intake;
pub use piece::Piece;
pub use surprises::Surprises;
pub use table::Table;
pub use typed::{Role, Typed};
pub use value::{TimeUnit, Value};
pub use version_1::EncodingV1;
pub use vocabulary::Vocabulary;
