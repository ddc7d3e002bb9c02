//! Writes tables, in which a user's text never runs as a formula.

use std::borrow::Cow;
use std::io::{self, Write};

use mercer_table::cell::is_number;

/// `cell`, with an apostrophe before it if a spreadsheet would evaluate it. Numbers, and signs that
/// stand alone, stay as they are.
pub(crate) fn as_text(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.len() > 1 && cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && !is_number(cell) { format!("'{cell}").into() } else { cell.into() }
}

pub(crate) struct Writer<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> Writer<'a> {
    pub(crate) fn new(sink: &'a mut dyn Write, separator: u8) -> Self {
        Self(csv::WriterBuilder::new().delimiter(separator).from_writer(sink))
    }

    pub(crate) fn write(&mut self, row: impl IntoIterator<Item: AsRef<str>>) -> io::Result<()> {
        let cells = row.into_iter().map(|cell| as_text(cell.as_ref()).into_owned());
        // The crate's own conversion would hide a closed pipe.
        self.0.write_record(cells).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
