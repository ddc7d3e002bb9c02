//! What every subcommand that trains does alike, once its data is read.

use std::path::{Path, PathBuf};
use std::time::Instant;

use indicatif::ProgressBar;
use mercer_monitor::{Limits, Oversight, Status};
use mercer_nn::{Fit, Report};
use mercer_pipeline::Summary;

use crate::console::Console;
use crate::error::{Error, Exit};
use crate::file_format::FileFormat;
use crate::interrupt;
use crate::output::{self, Output};
use crate::watcher::Watcher;

/// Where a model is to go, which has been found fit for it.
pub(super) struct Fitting<'a> {
    pub(super) path: PathBuf,
    output: Output,
    inputs: Vec<&'a Path>,
    console: &'a Console,
}

/// A model, and how its fit went.
pub(super) struct Fitted<M> {
    pub(super) model: M,
    pub(super) status: Status,
    /// Whether it is more than where its solver starts.
    pub(super) has_learnt: bool,
    pub(super) summary: Summary,
}

impl<'a> Fitting<'a> {
    /// The model goes to `output`, or else to the working folder under the name of its `data`.
    pub(super) fn new(
        output: Option<&Path>,
        data: &Path,
        inputs: Vec<&'a Path>,
        console: &'a Console,
    ) -> Result<Self, Error> {
        let path = output.map_or_else(|| named_for(data), Path::to_path_buf);
        if output::is_stdout(&path) {
            let cause = "the model needs a file: standard output is for the report";
            return Err(Error::Usage(cause.into()));
        }
        let output = Output::new(&path, &inputs, &[FileFormat::Model])?;
        Ok(Self { path, output, inputs, console })
    }

    /// Fits and saves, even if Ctrl-C cuts the fit short.
    pub(super) fn run<M>(
        &self,
        fit: impl FnOnce(ProgressBar) -> Result<Fitted<M>, Error>,
        save: impl FnOnce(&M, &Path) -> Result<(), mercer_store::Error>,
    ) -> Result<Fitted<M>, Error> {
        interrupt::deferred(|| {
            let fitted = fit(self.console.progress("fitting"))?;
            let output = self.output_for(fitted.status, fitted.has_learnt)?;
            output.save(|path| save(&fitted.model, path))?;
            let summary = fitted.summary.with("model_file", output.path().to_string_lossy());
            Ok(Fitted { summary, ..fitted })
        })
    }

    /// [`run`](Self::run), for a model that `mercer-nn`'s loop trains.
    pub(super) fn run_network<M, E: Into<Error>>(
        &self,
        limits: Limits,
        fit: impl FnOnce(Oversight) -> Result<Fit<M>, E>,
        save: impl FnOnce(&M, &Path) -> Result<(), mercer_store::Error>,
    ) -> Result<Fitted<M>, Error> {
        let fit = |bar| {
            let start = Instant::now();
            let Fit { model, report } =
                fit(Watcher::of_network(bar).within(limits)).map_err(Into::into)?;
            warn_of_status(report.status, self.console);
            let summary =
                network_summary(&report).with("fit_seconds", start.elapsed().as_secs_f64());
            Ok(Fitted { model, status: report.status, has_learnt: report.has_learnt(), summary })
        };
        self.run(fit, save)
    }

    /// A fit that was cancelled or failed, or met a limit before it had learnt, replaces nothing.
    fn output_for(&self, status: Status, has_learnt: bool) -> Result<Output, Error> {
        let is_unfit = matches!(status, Status::Cancelled | Status::Infeasible | Status::NotFinite);
        let is_unlearnt = !is_unfit && status.is_stopped() && !has_learnt;
        if is_unlearnt {
            self.console.warn("the limit came before the model had learnt anything");
        }
        if !((is_unfit || is_unlearnt) && self.path.is_file()) {
            return Ok(self.output.clone());
        }
        let partial = self.output.partial(&self.inputs)?;
        self.console.warn(format_args!(
            "{} is left as it was; this result goes to {}",
            self.path.display(),
            partial.path().display()
        ));
        Ok(partial)
    }
}

impl<M> Fitted<M> {
    /// Prints the `summary`, how training went, and the scores on whichever examples there are.
    pub(super) fn report<E>(
        self,
        summary: Summary,
        [test, held_out]: [Option<E>; 2],
        console: &Console,
        score: impl Fn(&M, E) -> Result<Summary, Error>,
    ) -> Result<Exit, Error> {
        let score = |examples: Option<E>| {
            let examples = examples.filter(|_| !interrupt::is_requested());
            examples.map(|examples| score(&self.model, examples)).transpose()
        };
        let scores = match (score(test)?, score(held_out)?) {
            (Some(test), Some(held_out)) => test.with("validation", held_out),
            (test, held_out) => test.or(held_out).unwrap_or_default(),
        };
        console.print(&summary.and(self.summary).and(scores))?;
        Ok(Exit::after_fit(self.status.is_success()))
    }
}

/// The examples, unless there are none.
pub(super) fn if_any<E>(examples: &[E]) -> Option<&[E]> {
    Some(examples).filter(|examples| !examples.is_empty())
}

pub(super) fn network_summary(report: &Report) -> Summary {
    Summary::of("status", report.status)
        .with("epochs", report.epochs.len())
        .with("training_loss", report.epochs.last().map(|epoch| epoch.training_loss))
        .with_some("validation_loss", report.validation_loss())
}

pub(super) fn warn_of_status(status: Status, console: &Console) {
    if status == Status::NotFinite {
        console.warn("the loss turned NaN or infinite; lower --learning-rate");
    } else if !status.is_success() {
        console.warn(format_args!("training did not finish ({status})"));
    }
}

fn named_for(data: &Path) -> PathBuf {
    // Only the whole path names a folder given as `.` or `..`.
    let whole = data.canonicalize().unwrap_or_default();
    let name = data.file_name().or(whole.file_name()).filter(|_| data != Path::new("-"));
    let mut name = name.unwrap_or("model".as_ref()).to_owned();
    name.push(".mercer");
    name.into()
}
