//! Reads the user's files, and traces an error in their content back to its file and line.

mod batches;
mod files;
mod labelled;
mod model;
mod table;

use std::panic::{self, Location};
use std::path::Path;

use mercer_io::table::Dialect;
use mercer_io::{Opened, name_of};

pub(crate) use self::files::DataFiles;
pub(crate) use self::model::{accept_model, accept_pipeline, load_model};
pub(crate) use self::table::tell_skipped;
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

/// Fails if more than one of `paths` is standard input.
pub(crate) fn check_one_stdin(paths: &[&Path]) -> Result<(), Error> {
    match paths.iter().filter(|&&path| path == Path::new("-")).count() {
        0 | 1 => Ok(()),
        _ => Err(Error::Usage("only one file can come from standard input".into())),
    }
}

/// The reader turns these into an error that names the file, so they need no message of their own.
pub(crate) fn silence_parquet_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let is_decoder =
            |at: &Location<'_>| ["parquet-", "bytes-"].iter().any(|name| at.file().contains(name));
        if !info.location().is_some_and(is_decoder) {
            usual(info);
        }
    }));
}
