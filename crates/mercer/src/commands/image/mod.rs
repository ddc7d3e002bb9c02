//! `mercer image`, and what its subcommands read.

mod classify;
mod embed;
pub(super) mod listing;
mod predict;
mod train;

use std::path::{Path, PathBuf};

use mercer_pipeline::Summary;
use mercer_vision::classifier::{Classifier, Examples};
use mercer_vision::{Pictures, Pretrained, Source};

use crate::args::image::{ImageCommand, NetworkArgs};
use crate::console::Console;
use crate::error::{Error, Exit};
use crate::hub;
use crate::input::accept_model;

const DEFAULT_WEIGHTS: &str = "timm/resnet50.a1_in1k";

pub(crate) fn run(command: &ImageCommand, console: &Console) -> Result<Exit, Error> {
    match command {
        ImageCommand::Train(args) => return train::run(args, console),
        ImageCommand::Classify(args) => classify::run(args, console)?,
        ImageCommand::Predict(args) => predict::run(args, console)?,
        ImageCommand::Evaluate(args) => predict::evaluate(args, console)?,
        ImageCommand::Embed(args) => embed::run(args, console)?,
    }
    Ok(Exit::Success)
}

pub(super) fn load_pretrained(args: &NetworkArgs, console: &Console) -> Result<Pretrained, Error> {
    if let (None, Some(architecture)) = (&args.weights, args.architecture) {
        return Err(Error::Usage(format!("give --weights for {architecture}")));
    }
    let weights = args.weights.as_deref().unwrap_or(DEFAULT_WEIGHTS.as_ref());
    let source = Source::of(weights);
    if matches!(source, Source::File(_)) && weights.exists() && args.architecture.is_none() {
        return Err(Error::Usage(format!("give the --architecture of {}", weights.display())));
    }
    hub::fetch(weights.display(), console, |hub| Pretrained::load(&source, args.architecture, hub))
}

fn load_model(path: &Path, console: &Console) -> Result<Classifier, Error> {
    accept_model(path, Classifier::load(path), Classifier::status, console)
}

pub(super) fn inspect(model: &Classifier) -> Summary {
    describe(model).with_some("support_vectors", model.svm().map(|svm| svm.support().len()))
}

fn describe(model: &Classifier) -> Summary {
    Summary::of("architecture", model.architecture())
        .with("size", model.preprocessing().side)
        .with("classes", model.classes())
}

/// Images that are files of their own, and not rows of an array.
pub(super) fn read_files(paths: &[PathBuf], console: &Console) -> Result<Pictures, Error> {
    let images = read_images(paths, console)?;
    if images.files().count() < images.len() {
        return Err(Error::Usage("give images or folders of them, not an array".into()));
    }
    Ok(images)
}

fn read_images(paths: &[PathBuf], console: &Console) -> Result<Pictures, Error> {
    let progress = console.progress("reading the images");
    let images = Pictures::open(paths)?;
    drop(progress);
    console.warn_of_skipped("stray file", images.strays());
    Ok(images)
}

/// `flag` is the one that gives the labels.
fn read_examples(
    data: &Path,
    flag: &str,
    labels: Option<&Path>,
    console: &Console,
) -> Result<Examples, Error> {
    let progress = console.progress(format!("reading {}", data.display()));
    let examples = match labels {
        Some(_) if data.is_dir() => {
            let cause = format!("{flag} is for an array; a folder's subfolders are its classes");
            return Err(Error::Usage(cause));
        }
        Some(path) => {
            let labels = mercer_io::read_labels(path)?;
            Examples::new(Pictures::open(&[data])?, &labels)
                .map_err(|error| Error::in_file(path, error))?
        }
        None if data.is_file() => {
            let cause = format!("{} is not a folder, so it needs {flag}", data.display());
            return Err(Error::Usage(cause));
        }
        None => Examples::from_folder(data)?,
    };
    drop(progress);
    console.warn_of_skipped("stray file", examples.images().strays());
    Ok(examples)
}
