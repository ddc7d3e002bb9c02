//! What the user is told about the layout of a file: which sheet was read, and the flag that would
//! help.

use std::path::Path;

use mercer_io::table::Dialect;
use mercer_io::{Cause, Opened, name_of};

use crate::console::Console;
use crate::error::Error;

/// Opens a data file, and says which sheet it took if there was a choice.
pub(crate) fn open(
    path: &Path,
    dialect: &Dialect,
    console: &Console,
) -> Result<Opened<'static>, Error> {
    let progress = console.progress(format!("reading {}", name_of(path)));
    let opened = mercer_io::open(path, dialect)?;
    drop(progress);
    if let (Opened::Table(reader), None) = (&opened, &dialect.sheet)
        && let [own, others @ ..] = reader.sheets()
        && !others.is_empty()
    {
        let file = name_of(path);
        let message = format!("{file}: reading the sheet {own:?}; --sheet chooses from {others:?}");
        // One column is more likely a cover page than the table.
        if reader.width() == 1 { console.warn(message) } else { console.note(message) }
    }
    Ok(opened)
}

pub(crate) fn reading_advice(cause: &Cause) -> &'static str {
    match cause {
        Cause::NotUtf8 => "; save it as UTF-8, or name its encoding, as in --encoding windows-1252",
        Cause::OpenQuote | Cause::StrayQuote { .. } | Cause::QuotedSeparator { .. } => {
            "; if this file's quotes are plain text, give --quote none"
        }
        Cause::QuotedRows { .. } => {
            "; give --quote none if they are rows, or --quote double if they are one cell"
        }
        _ => "",
    }
}
