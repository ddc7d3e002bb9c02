//! Opens a data file.

use std::path::Path;

use mercer_io::table::Dialect;
use mercer_io::{Opened, name_of};

use crate::console::Console;
use crate::error::Error;

/// Says which sheet it took if there was a choice.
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
