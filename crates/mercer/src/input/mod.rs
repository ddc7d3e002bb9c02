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
    let pipeline = Pipeline::load(path).map_err(|error| model_error(path, error))?;
    // On most data, running out of passes is how a perceptron ends.
    if let Some(status) = pipeline.training().map(|training| training.status)
        && !status.is_success()
        && (pipeline.kind(), status) != ("perceptron", Status::IterationLimit)
    {
        console.warn(format_args!("{}: its training did not finish ({status})", path.display()));
    }
    Ok(pipeline)
}

/// A section that this version knows, but that was not taken, is for another subcommand.
pub(crate) fn model_error(path: &Path, error: mercer_store::Error) -> Error {
    let advice = match &error {
        mercer_store::Error::LaterSection { name, version: 1 } => match name.as_str() {
            "inputs" => Some("open it with `mercer predict`".into()),
            name => model_file::advice(name),
        },
        _ => None,
    };
    let other_kind = advice.map(|advice| format!("it is another kind of model; {advice}"));
    Error::in_file(path, other_kind.unwrap_or(error.to_string()))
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
