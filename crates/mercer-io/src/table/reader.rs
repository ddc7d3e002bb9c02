//! What the readers of all formats share.

use mercer_table::{Column, Places, Table, TableBuilder};

use super::Skipped;
use crate::error::{Cause, Error, Fault};

/// How many cells take the slow path, before the fast path is tried again.
const SLOW_PATH_CELLS: usize = 1 << 16;

/// One format's rows.
pub(crate) trait Rows: Send {
    /// Adds up to `count` rows to `columns`, and returns where they stood.
    fn read(&mut self, count: usize, columns: &mut [Column]) -> Result<Places, Fault>;

    /// Adds the next rows to the builder, for as long as a fast path takes them. Returns how many.
    fn read_into(&mut self, _: &mut TableBuilder) -> Result<usize, Fault> {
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
    pub(super) name: String,
    pub(super) header: Option<Vec<String>>,
    pub(super) width: usize,
    pub(super) separator: Option<char>,
    pub(super) quote: Option<super::Quote>,
    pub(super) rows: Box<dyn Rows + 'a>,
}

impl TableReader<'_> {
    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// About `count` more rows. Fewer mean the end, and a count of 0 gives the names alone.
    pub fn read_batch(&mut self, count: usize) -> Result<Table, Error> {
        let mut columns = vec![Column::default(); self.width];
        let places = self.rows.read(count, &mut columns).map_err(|it| it.in_file(&self.name))?;
        let mut table =
            Table::from_columns(self.header.as_deref(), columns).expect("rows are added whole");
        (table.separator, table.quote, table.places) = (self.separator, self.quote, places);
        Ok(table)
    }

    /// Adds the rows that are left, of which there must be one, to a builder that was started
    /// from this table's names. It takes far less time and memory than [`read_all`](Self::read_all).
    pub fn read_into(&mut self, builder: &mut TableBuilder) -> Result<(), Error> {
        let mut rows = 0;
        loop {
            rows += self.rows.read_into(builder).map_err(|it| it.in_file(&self.name))?;
            let table = self.read_batch(SLOW_PATH_CELLS / self.width + 1)?;
            builder.add(&table).map_err(|error| Cause::from(error).in_file(&self.name))?;
            rows += table.rows();
            if table.rows() == 0 {
                return if rows == 0 { Err(Cause::NoRows.in_file(&self.name)) } else { Ok(()) };
            }
        }
    }

    /// All the rows that are left, of which there must be one.
    pub fn read_all(&mut self) -> Result<Table, Error> {
        let table = self.read_batch(usize::MAX)?;
        if table.rows() == 0 { Err(Cause::NoRows.in_file(&self.name)) } else { Ok(table) }
    }

    /// Of a workbook, the name of the sheet that is read, and then those of its other visible ones.
    pub fn sheets(&self) -> &[String] {
        self.rows.sheets()
    }

    /// What has been skipped so far.
    pub fn skipped(&self) -> Vec<Skipped> {
        self.rows.skipped()
    }
}
