//! Runs `tune`'s hyperparameter search, and tells what it found.

use mercer_monitor::Limits;
use mercer_pipeline::{Error, Plan, Summary, TrainingSet, Trial, Tuner, Tuning};

use crate::console::Console;
use crate::interrupt;
use crate::watcher::Watcher;

/// Ctrl-C ends the search alone, so that its best setting is still fitted.
pub(super) fn run(
    training_set: &mut TrainingSet,
    plan: &mut Plan,
    tuner: &Tuner,
    limits: Limits,
    console: &Console,
) -> Result<Tuning, Error> {
    let oversight = Watcher::new(console.progress("searching")).within(limits);
    let tuning = interrupt::deferred(|| training_set.tune_plan(plan, tuner, &oversight))?;
    drop(oversight);
    interrupt::forget();
    match (tuning.stopped, tuning.winner()) {
        (Some(status), Some(_)) => console.warn(format_args!(
            "the search was stopped ({status}), so the best setting so far is fitted"
        )),
        (Some(status), None) => console.warn(format_args!(
            "the search was stopped ({status}) before its first score, so the defaults are fitted"
        )),
        (None, Some(best)) if !best.status.is_success() => {
            let status = best.status;
            console.warn(format_args!("a fit behind the best score stopped short ({status})"));
        }
        _ => {}
    }
    Ok(tuning)
}

pub(super) fn summary(tuning: &Tuning, console: &Console) -> Summary {
    let describe = |trial: &Trial| {
        (trial.hyperparameters.clone().with("score", trial.score))
            .with("full", trial.is_full)
            .with("status", trial.status)
    };
    let best = tuning.winner();
    let trials = console.json.then(|| Vec::from_iter(tuning.trials.iter().map(describe)));
    Summary::of("cv_score", best.map(|best| best.score))
        .with("cv_baseline", tuning.baseline)
        .with("metric", tuning.metric.name())
        .with("folds", tuning.folds)
        .with("settings_tried", tuning.trials.len())
        .with("search_seconds", tuning.elapsed.as_secs_f64())
        .with_some("search_stopped", tuning.stopped)
        .with("best", best.map(|best| &best.hyperparameters))
        .with_some("cv_partial", best.filter(|best| !best.is_full).map(|_| true))
        .with_some("trials", trials)
}
