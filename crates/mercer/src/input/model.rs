//! Opens a model, and says which subcommand to use for one of another kind.

use std::path::Path;

use mercer_monitor::Status;
use mercer_pipeline::Pipeline;
use mercer_store::Error::LaterSection;

use crate::console::Console;
use crate::error::Error;

/// The first section of each kind of model, and a subcommand that opens it.
const KINDS: [(&str, &str); 7] = [
    ("inputs", "predict"),
    ("image", "image predict"),
    ("scene", "scene predict"),
    ("caption", "caption predict"),
    ("text", "text sample"),
    ("recommend", "recommend for"),
    ("sound", "recommend sound for"),
];

pub(crate) fn load_model(path: &Path, console: &Console) -> Result<Pipeline, Error> {
    let pipeline = Pipeline::load(path).map_err(|error| model_error(path, error))?;
    // On most data, running out of passes is how a perceptron ends.
    if let Some(status) = pipeline.training().map(|training| training.status)
        && (pipeline.kind(), status) != ("perceptron", Status::IterationLimit)
    {
        warn_if_unfinished(path, status, console);
    }
    Ok(pipeline)
}

pub(crate) fn warn_if_unfinished(model: &Path, status: Status, console: &Console) {
    if !status.is_success() {
        console.warn(format_args!("{}: its training did not finish ({status})", model.display()));
    }
}

/// A section that this version knows, but that was not taken, is for another subcommand.
pub(crate) fn model_error(path: &Path, error: mercer_store::Error) -> Error {
    let Some((_, command)) = KINDS.iter().find(
        |(section, _)| matches!(&error, LaterSection { name, version: 1 } if name == section),
    ) else {
        return Error::in_file(path, error);
    };
    Error::in_file(path, format!("it is another kind of model; open it with `mercer {command}`"))
}
