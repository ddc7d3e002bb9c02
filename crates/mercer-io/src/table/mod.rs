//! Tables as people save them: delimited text, workbooks or Parquet. Text gives untyped cells, which
//! `mercer-table` then types. The others give each value with its type.
//!
//! ```
//! use mercer_io::table::{Dialect, TableReader};
//!
//! let text = "Harvest report\n\nfield;yield\nNorth;4,5\n\"South; lower\";3,8\n";
//! let table = TableReader::from_text(text.as_bytes(), "example", &Dialect::default())?.read_all()?;
//! assert_eq!(table.names(), ["field", "yield"]);
//! assert_eq!(table.columns()[0].get(1), "South; lower");
//! # Ok::<(), mercer_io::Error>(())
//! ```

mod body;
mod delimited;
mod dialect;
mod fast_path;
mod header;
#[cfg(feature = "parquet")]
mod parquet;
mod quotes;
mod reader;
mod records;
mod sample;
mod skipped;
mod sniff;
mod totals;
mod window;
#[cfg(feature = "xlsx")]
mod workbook;

pub use mercer_table::{Quote, Table, TableBuilder};

pub use self::dialect::{Dialect, Expected, USUAL_TARGETS};
pub(crate) use self::reader::Rows;
pub use self::reader::TableReader;
pub use self::skipped::Skipped;
