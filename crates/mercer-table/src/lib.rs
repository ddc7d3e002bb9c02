#![doc = include_str!("../README.md")]
//!
//! A [`Table`]'s cells are text, or [`Value`]s whose types are known. [`Typed::infer`] does type
//! inference. An [`Encoding`] does one-hot encoding, imputation and TF-IDF; it is fitted to the
//! training rows alone, so each fold can have its own. A [`Schema`] reads later tables by name.
#![forbid(unsafe_code)]

mod basis;
mod builder;
mod categories;
pub mod cell;
mod cells;
mod choices;
mod chunk;
mod column;
mod cycle;
mod documents;
mod encoding;
mod error;
mod identifier;
mod inference;
mod interner;
mod leaks;
mod matrix;
mod numeric;
mod parser;
mod positions;
mod prose;
mod schema;
mod sign;
mod suffix;
mod table;
mod terms;
mod transform;
mod typed;
mod value;
mod version_1;
mod vocabulary;
mod warnings;

pub use basis::NumberEncoding;
pub use builder::TableBuilder;
pub use choices::{Choices, Conventions, DateOrder, Decimal, Quote};
pub use chunk::Chunk;
pub use column::{Column, Origin};
pub use encoding::{Contents, Encoding, Source};
use error::Result;
pub use error::{Error, Fault, MAX_CATEGORIES};
pub use mercer_data::{Labels, Place, Places, SplitConstraints};
pub use mercer_linalg::Matrix;
pub use schema::Schema;
pub use table::Table;
pub use typed::Typed;
pub use value::{TimeUnit, Value};
pub use version_1::EncodingV1;
pub use vocabulary::Vocabulary;
pub use warnings::Warnings;
