//! Opens a model, and says which subcommand to use for one of another kind.

use std::path::Path;

use mercer_monitor::Status;
use mercer_pipeline::{Criterion, Pipeline};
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
    accept_pipeline(path, Pipeline::load(path), console)
}

pub(crate) fn accept_pipeline(
    path: &Path,
    loaded: Result<Pipeline, mercer_store::Error>,
    console: &Console,
) -> Result<Pipeline, Error> {
    let status = |it: &Pipeline| match (it.kind().criterion, it.training().map(|it| it.status)) {
        // Most data is not separable, so that is how such training ends.
        (Criterion::Separation, Some(Status::IterationLimit)) | (_, None) => Status::Trained,
        (_, Some(status)) => status,
    };
    accept_model(path, loaded, status, console)
}

fn explain(path: &Path, error: mercer_store::Error) -> Error {
    let OtherKind(first) = &error else { return Error::in_file(path, error) };
    let advice = match KINDS.iter().find(|(section, _)| section == first) {
        Some((_, command)) => format!("open it with `mercer {command}`"),
        None => "a later version of Mercer may open it".into(),
    };
    Error::in_file(path, format!("it is another kind of model; {advice}"))
}
