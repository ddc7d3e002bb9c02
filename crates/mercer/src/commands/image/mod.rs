//! `mercer image`, and what its subcommands read.

mod classify;
mod embed;
pub(super) mod listing;
mod predict;
mod train;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indicatif::ProgressBar;
use mercer_monitor::{Observer, Progress};
use mercer_vision::classifier::{Classifier, Examples};
use mercer_vision::{Pictures, Pretrained, Source};

use crate::args::image::{ImageCommand, NetworkArgs};
use crate::console::Console;
use crate::error::{Error, Exit};
use crate::input::warn_if_unfinished;
use crate::{hub, interrupt};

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
    Ok(Classifier::load(path).inspect(|model| warn_if_unfinished(path, model.status(), console))?)
}

/// Pictures that are files of their own, and not rows of an array.
pub(super) fn read_files(paths: &[PathBuf], console: &Console) -> Result<Pictures, Error> {
    let pictures = read_pictures(paths, console)?;
    if pictures.files().count() < pictures.len() {
        return Err(Error::Usage("give pictures or folders of them, not an array".into()));
    }
    Ok(pictures)
}

fn read_pictures(paths: &[PathBuf], console: &Console) -> Result<Pictures, Error> {
    let progress = console.progress("reading the pictures");
    let pictures = Pictures::open(paths)?;
    drop(progress);
    tell_of_skipped("stray file", pictures.strays(), console);
    Ok(pictures)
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
            return Err(Error::Usage(format!(
                "{flag} is for an array; a folder's subfolders are its classes"
            )));
        }
        Some(path) => {
            let labels = mercer_io::read_labels(path)?;
            Examples::new(Pictures::open(&[data])?, &labels)
                .map_err(|error| Error::in_file(path, error))?
        }
        None if data.is_file() => {
            return Err(Error::Usage(format!(
                "{} is not a folder, so it needs {flag}",
                data.display()
            )));
        }
        None => Examples::from_folder(data)?,
    };
    drop(progress);
    tell_of_skipped("stray file", examples.pictures().strays(), console);
    Ok(examples)
}

/// `kind` is in the singular.
pub(super) fn tell_of_skipped(kind: &str, paths: &[impl AsRef<Path>], console: &Console) {
    const SHOWN: usize = 3;
    let count = paths.len();
    let shown: Vec<_> =
        paths.iter().take(SHOWN).map(|path| path.as_ref().to_string_lossy()).collect();
    let (plural, more) =
        (if count == 1 { "" } else { "s" }, if count > SHOWN { ", …" } else { "" });
    if count > 0 {
        console.warn(format_args!("skipped {count} {kind}{plural}: {}{more}", shown.join(", ")));
    }
}

/// Counts the pictures that a network has been through, and passes Ctrl-C on.
pub(super) fn counter(bar: &ProgressBar) -> Arc<dyn Observer> {
    counter_of("pictures", bar)
}

pub(super) fn counter_of(things: &'static str, bar: &ProgressBar) -> Arc<dyn Observer> {
    let bar = bar.downgrade();
    Arc::new(move |progress: &Progress| {
        if let Some(bar) = bar.upgrade() {
            bar.set_message(format!(": {} of {} {things}", progress.iterations, progress.problems));
        }
        if interrupt::is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}
