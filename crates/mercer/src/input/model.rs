//! Opens a model, and says which subcommand to use for one of another kind.

use std::path::Path;

use mercer_monitor::Status;
use mercer_pipeline::Pipeline;
use mercer_store::Error::OtherKind;

use crate::console::Console;
use crate::error::Error;

/// The sections that a model may begin with, and a subcommand that opens it.
const KINDS: [(&str, &str); 8] = [
    ("columns", "predict"),
    ("inputs", "predict"),
    ("image", "image predict"),
    ("scene", "scene predict"),
    ("caption", "caption predict"),
    ("text", "text sample"),
    ("recommend", "recommend for"),
    ("sound", "recommend sound for"),
];

/// The model that was `loaded` from `path`, with a warning if its training did not finish.
pub(crate) fn accept_model<M>(
    path: &Path,
    loaded: Result<M, mercer_store::Error>,
    status: fn(&M) -> Status,
    console: &Console,
) -> Result<M, Error> {
    let model = loaded.map_err(|error| explain(path, error))?;
    let status = status(&model);
    if !status.is_success() {
        console.warn(format_args!("{}: its training did not finish ({status})", path.display()));
    }
    Ok(model)
}

pub(crate) fn load_model(path: &Path, console: &Console) -> Result<Pipeline, Error> {
    accept_model(path, Pipeline::load(path), pipeline_status, console)
}

pub(crate) fn pipeline_status(pipeline: &Pipeline) -> Status {
    match (pipeline.kind(), pipeline.training().map(|training| training.status)) {
        // On most data, running out of passes is how a perceptron ends.
        ("perceptron", Some(Status::IterationLimit)) | (_, None) => Status::Trained,
        (_, Some(status)) => status,
    }
}

fn explain(path: &Path, error: mercer_store::Error) -> Error {
    let OtherKind(first) = &error else { return Error::in_file(path, error) };
    let advice = match KINDS.iter().find(|(section, _)| section == first) {
        Some((_, command)) => format!("open it with `mercer {command}`"),
        None => "a later version of Mercer may open it".into(),
    };
    Error::in_file(path, format!("it is another kind of model; {advice}"))
}
