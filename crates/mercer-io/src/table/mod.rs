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
mod header;
mod layout;
#[cfg(feature = "parquet")]
mod parquet;
mod quotes;
mod records;
mod regular;
mod sample;
mod skipped;
mod totals;
mod window;
#[cfg(feature = "xlsx")]
mod workbook;

use std::io::Read;

use mercer_data::Places;
pub use mercer_table::Table;
use mercer_table::{Column, Gathering};

pub use self::skipped::Skipped;
use crate::error::Fault;
use crate::{Cause, Error, Source, format};

/// The most columns in a table.
pub const MAX_COLUMNS: usize = 100_000;
/// The most that a workbook may unpack to.
pub const MAX_WORKBOOK_BYTES: u64 = 4 << 30;
/// The names that a column to predict commonly has.
pub const USUAL_TARGETS: [&str; 3] = ["target", "label", "class"];
/// How many cells are read with care, before the quick way is tried again.
const CAREFUL_CELLS: usize = 1 << 16;

/// How a file lays out its table. Whatever is unset is found from its first lines.
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    /// The ASCII character between cells. A space stands for any run of spaces and tabs.
    pub separator: Option<u8>,
    /// Whether that `separator` is written twice, as in MovieLens's `1::1193::5`.
    pub is_doubled: bool,
    /// What a `"` at the start of a cell is. By default it opens a quoted cell, but one that holds
    /// what look like whole rows is an error.
    pub quote: Option<Quote>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// How many lines stand above the table.
    pub skip: Option<usize>,
    /// A name such as `windows-1252`, for text with no byte-order mark. UTF-8 by default.
    pub encoding: Option<String>,
    /// A workbook's sheet, by its name or its number from 1. By default the first that is visible
    /// and not empty. Other files pass over this.
    pub sheet: Option<String>,
    /// What the caller knows already, which settles unclear cases.
    pub expected: Expected,
}

/// What quotes a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quote {
    /// Nothing: a quote is text like any other.
    None,
    /// Double quotes, as in RFC 4180, whatever lies between them.
    Double,
}

/// What a caller expects of a file.
#[derive(Clone, Debug, Default)]
pub enum Expected {
    /// A table, or any other data.
    #[default]
    Anything,
    /// A table whose header is likely to have some of these names.
    Names(Vec<String>),
    /// A table that is likely to have no header.
    NoHeader,
}

/// One format's rows.
trait Rows: Send {
    /// Adds up to `count` rows to `columns`, and records where they stood.
    fn read(
        &mut self,
        count: usize,
        columns: &mut [Column],
        places: &mut Places,
    ) -> Result<(), Fault>;

    /// Adds the next rows to `whole`, for as long as there is a quicker way than [`read`](Self::read).
    /// Returns how many.
    fn gather(&mut self, _: &mut Gathering) -> Result<usize, Fault> {
        Ok(0)
    }

    fn skipped(&self) -> Vec<Skipped> {
        Vec::new()
    }

    fn sheets(&self) -> &[String] {
        &[]
    }
}

/// Reads a table whole, or a batch of rows at a time.
pub struct TableReader<'a> {
    name: String,
    header: Option<Vec<String>>,
    width: usize,
    separator: Option<char>,
    rows: Box<dyn Rows + 'a>,
}

impl<'a> TableReader<'a> {
    /// Reads plain UTF-8 or marked UTF-16 that is known to be a table. Errors call it `name`.
    /// For a file of any kind, use [`open`](crate::open).
    pub fn from_text(
        text: impl Read + Send + 'a,
        name: &str,
        dialect: &Dialect,
    ) -> Result<Self, Error> {
        let text: Source<'a> = format::decoded(Box::new(text), None);
        Self::delimited(text, name, dialect).map_err(|fault| fault.in_file(name))
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// About `count` more rows. Fewer mean the end, and a count of 0 gives the names alone.
    pub fn read_batch(&mut self, count: usize) -> Result<Table, Error> {
        let (mut columns, mut places) = (vec![Column::default(); self.width], Places::default());
        self.rows
            .read(count, &mut columns, &mut places)
            .map_err(|fault| fault.in_file(&self.name))?;
        let mut table =
            Table::from_columns(self.header.as_deref(), columns).expect("rows are added whole");
        (table.separator, table.places) = (self.separator, places);
        Ok(table)
    }

    /// Adds the rows that are left, of which there must be one, to a gathering that was started
    /// from this table's names. It takes far less time and memory than [`read_all`](Self::read_all).
    pub fn gather(&mut self, whole: &mut Gathering) -> Result<(), Error> {
        let mut rows = 0;
        loop {
            rows += self.rows.gather(whole).map_err(|fault| fault.in_file(&self.name))?;
            let table = self.read_batch(CAREFUL_CELLS / self.width + 1)?;
            whole.add(&table).map_err(|error| Fault::from(error).in_file(&self.name))?;
            match table.rows() {
                0 if rows == 0 => return Err(Fault::from(Cause::NoRows).in_file(&self.name)),
                0 => return Ok(()),
                more => rows += more,
            }
        }
    }

    /// All the rows that are left, of which there must be one.
    pub fn read_all(&mut self) -> Result<Table, Error> {
        let table = self.read_batch(usize::MAX)?;
        if table.rows() == 0 {
            Err(Fault::from(Cause::NoRows).in_file(&self.name))
        } else {
            Ok(table)
        }
    }

    /// Of a workbook, the name of the sheet that is read, and then those of its other visible ones.
    pub fn sheets(&self) -> &[String] {
        self.rows.sheets()
    }

    /// What has been passed over so far.
    pub fn skipped(&self) -> Vec<Skipped> {
        self.rows.skipped()
    }
}
