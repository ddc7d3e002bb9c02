//! Reads the user's files, and traces an error in their content back to its file and line.

mod advice;
mod batches;
mod files;
mod labelled;
mod table;

use std::panic::{self, Location};
use std::path::Path;

use mercer_monitor::Status;
use mercer_pipeline::Pipeline;
use mercer_vision::model_file;

pub(crate) use self::advice::reading_advice;
pub(crate) use self::files::DataFiles;
pub(crate) use self::table::tell_skipped;
use crate::console::Console;
use crate::error::Error;

pub(crate) fn load_model(path: &Path, console: &Console) -> Result<Pipeline, Error> {
    let pipeline = Pipeline::load(path).map_err(|error| {
        let advice = match &error {
            mercer_store::Error::LaterSection { name, .. } => model_file::advice(name),
            _ => None,
        };
        Error::in_file(
            path,
            advice.map_or(error.to_string(), |it| format!("it is a model of pictures; {it}")),
        )
    })?;
    // On most data, running out of passes is how a perceptron ends.
    if let Some(status) = pipeline.training().map(|training| training.status)
        && !status.is_success()
        && (pipeline.kind(), status) != ("perceptron", Status::IterationLimit)
    {
        console.warn(format_args!("{}: its training did not finish ({status})", path.display()));
    }
    Ok(pipeline)
}

/// Fails if more than one of `paths` is standard input.
pub(crate) fn check_one_stdin(paths: &[&Path]) -> Result<(), Error> {
    match paths.iter().filter(|&&path| path == Path::new("-")).count() {
        0 | 1 => Ok(()),
        _ => Err(Error::Usage("only one file can come from standard input".into())),
    }
}

/// The reader turns these into an error that names the file, so they need no message of their own.
pub(crate) fn hush_parquet_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let is_decoder =
            |at: &Location<'_>| ["parquet-", "bytes-"].iter().any(|name| at.file().contains(name));
        if !info.location().is_some_and(is_decoder) {
            usual(info);
        }
    }));
}
