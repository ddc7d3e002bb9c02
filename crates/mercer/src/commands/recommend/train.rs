//! `mercer recommend train`.

use std::path::PathBuf;

use mercer_pipeline::Summary;
use mercer_recommend::{Fit, Notes, Settings};

use super::{describe, names, score, table};
use crate::args::recommend::TrainArgs;
use crate::commands::fitting::{Fitted, Fitting, warn_of_status};
use crate::console::Console;
use crate::error::{Error, Exit};
use crate::input::check_one_stdin;
use crate::watcher::Watcher;

pub(super) fn run(args: &TrainArgs, console: &Console) -> Result<Exit, Error> {
    let (settings, file) = (args.settings(), args.table.as_path());
    settings.check()?;
    let others = args.test.iter().chain(&args.names).map(PathBuf::as_path);
    let inputs: Vec<_> = others.chain([file]).collect();
    check_one_stdin(&inputs)?;
    let fitting = Fitting::new(args.output.as_deref(), file, inputs, console)?;

    let (mut rows, columns) = table::read(file, &args.columns, None, console)?;
    let mut held_out = None;
    if let Some(test) = &args.test {
        let (rows, _) = table::read(test, &args.columns, Some(&columns), console)?;
        held_out = Some((rows, test.as_path()));
    } else if let Some(share) = args.validation {
        let (earlier, latest) = rows.hold_out(share, args.seed)?;
        (rows, held_out) = (earlier, Some((latest, file)));
    }
    let names =
        args.names.as_ref().map(|path| names::read(path, args, &columns, rows.items(), console));
    let notes = Notes { names: names.transpose()?.unwrap_or_default(), columns };

    let fit = |bar| {
        let oversight = Watcher::of_network(bar).within(args.limits.into());
        let fit = Settings { oversight, ..settings }.fit(rows);
        let Fit { mut model, report } = fit.map_err(|error| Error::in_file(file, error))?;
        model.notes = notes;
        warn_of_status(report.status, console);
        if settings.is_ranked && report.status.is_success() && !model.is_ranked() {
            console.note("there are too few rows to train a ranker, so the model has one stage");
        }
        let summary = Summary::of("status", report.status)
            .with("epochs", report.epochs)
            .with("training_loss", report.training_loss)
            .with("fit_seconds", report.elapsed.as_secs_f64());
        Ok(Fitted { model, status: report.status, has_learnt: report.has_learnt, summary })
    };
    let fitted = fitting.run(fit, |model, path| model.save(path))?;
    let summary = describe(&fitted.model);
    fitted.report(summary, [held_out, None], console, |model, (rows, file)| {
        score(model, &rows, file, args.top, console)
    })
}
