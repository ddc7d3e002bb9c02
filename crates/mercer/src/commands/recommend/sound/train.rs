use std::sync::Arc;
use std::time::Instant;

use indicatif::ProgressBar;
use mercer_data::Holdout;
use mercer_monitor::{Observer, Oversight, Progress};
use mercer_pipeline::Summary;
use mercer_sound::{Fit, Report, Track, Training};

use super::{decode, describe, files, keep_played, list, score, table};
use crate::args::recommend::sound::TrainArgs;
use crate::commands::fitting::{Fitted, Fitting, if_any, network_summary, warn_of_status};
use crate::console::Console;
use crate::error::{Error, Exit};
use crate::watcher::Watcher;

pub(super) fn run(args: &TrainArgs, console: &Console) -> Result<Exit, Error> {
    let settings = Training {
        factors: args.factors,
        regularisation: args.regularisation,
        filters: args.filters,
        epochs: args.epochs,
        rate: args.learning_rate,
        seed: args.seed,
        ..Training::default()
    };
    settings.check()?;
    let (plays, _) = table::read(&args.table, &args.columns, None, console)?;
    let all = list(&args.tracks, plays.items(), args.tracks.naming(), console)?;
    let inputs = files(&all).chain([args.table.as_path()]).collect();
    let fitting = Fitting::new(args.output.as_deref(), &args.tracks.sounds[0], inputs, console)?;
    let mut played = all.clone();
    keep_played(&mut played, &plays, &args.table, console)?;
    let tracks = decode(&played, console)?;
    let held_out = hold_out(&tracks, args)?;

    let fit = |bar| {
        let oversight = Oversight { limits: args.limits.into(), observer: Some(watcher(bar)) };
        let (start, settings) =
            (Instant::now(), Training { naming: all.naming, oversight, ..settings });
        let Fit { model, report } = settings.fit(&plays, &tracks, &held_out)?;
        let Report { factorisation, network } = report;
        warn_of_status(model.status(), console);
        let first_stage = Summary::of("status", factorisation.status)
            .with("sweeps", factorisation.sweeps)
            .with("loss", factorisation.loss)
            .with("violation", factorisation.violation);
        let summary = Summary::of("factorisation", first_stage)
            .and(network_summary(&network))
            .with("status", model.status())
            .with("fit_seconds", start.elapsed().as_secs_f64());
        let has_learnt = factorisation.sweeps > 0 && network.has_learnt();
        Ok(Fitted { status: model.status(), has_learnt, model, summary })
    };
    let fitted = fitting.run(fit, |model, path| model.save(path))?;
    let summary = describe(&fitted.model);
    fitted.report(summary, [None, if_any(&held_out)], console, |model, tracks| {
        score(model, &plays, tracks, console)
    })
}

fn hold_out(tracks: &[Track], args: &TrainArgs) -> Result<Vec<Track>, Error> {
    let count = tracks.len();
    let fraction = args.validation.unwrap_or(if count >= 20 { 0.1 } else { 0.0 });
    let picked = Holdout { fraction, seed: args.seed }.pick((0..count).collect(), |_| 0);
    if fraction > 0.0 && picked.len() < 2 {
        let cause = format!("--validation comes to {} of the {count} tracks", picked.len());
        return Err(Error::Usage(format!("{cause}, and a ranking needs two")));
    }
    Ok(picked.into_iter().map(|place| tracks[place].clone()).collect())
}

/// The factorisation is one problem, and the network one for each epoch.
fn watcher(bar: ProgressBar) -> Arc<dyn Observer> {
    let stages = [Watcher::new(bar.clone()), Watcher::of_network(bar)];
    Arc::new(move |progress: &Progress| {
        stages[usize::from(progress.problems > 1)].observe(progress)
    })
}
