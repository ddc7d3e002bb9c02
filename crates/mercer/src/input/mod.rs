//! Reads the user's files, and traces an error in their content back to its file and line.

mod batches;
mod files;
mod labelled;
mod model;
mod reading;
mod table;

use std::panic::{self, Location};
use std::path::Path;

pub(crate) use self::files::DataFiles;
pub(crate) use self::model::{accept_model, accept_pipeline, load_model};
pub(crate) use self::reading::open;
pub(crate) use self::table::tell_skipped;
use crate::error::Error;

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
