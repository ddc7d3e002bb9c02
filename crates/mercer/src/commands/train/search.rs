//! Runs `tune`'s search, and tells what it found.

use mercer_monitor::Limits;
use mercer_pipeline::{Candidate, Error, Facts, Plan, Study, Trial, Tuner, Tuning};
use mercer_report::{Scale, Search, SearchAxis};

use crate::console::Console;
use crate::interrupt;
use crate::watcher::Watcher;

/// Ctrl-C ends the search alone, so that its best setting is still fitted.
pub(super) fn run(
    study: &mut Study,
    plan: &mut Plan,
    tuner: &Tuner,
    limits: Limits,
    console: &Console,
) -> Result<Tuning, Error> {
    let oversight = Watcher::new(console.progress("searching")).within(limits);
    let tuning = interrupt::deferred(|| study.tune_plan(plan, tuner, &oversight))?;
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
            console
                .warn(format_args!("a fit behind the best score stopped short ({})", best.status));
        }
        _ => {}
    }
    Ok(tuning)
}

pub(super) fn facts(tuning: &Tuning, console: &Console) -> Facts {
    let describe = |trial: &Trial| {
        (trial.candidate.facts().with("score", trial.score))
            .with("full", trial.is_full)
            .with("status", trial.status)
    };
    let best = tuning.winner();
    Facts::of("metric", tuning.metric.name())
        .with("folds", tuning.folds)
        .with("settings_tried", tuning.trials.len())
        .with("search_seconds", tuning.elapsed.as_secs_f64())
        .with_some("search_stopped", tuning.stopped)
        .with("best", best.map(|best| best.candidate.facts()))
        .with("cv_score", best.map(|best| best.score))
        .with_some("cv_partial", best.filter(|best| !best.is_full).map(|_| true))
        .with_some(
            "trials",
            console.json.then(|| Vec::from_iter(tuning.trials.iter().map(describe))),
        )
}

pub(super) fn for_page(tuning: &Tuning) -> Option<Search> {
    type Coordinate = fn(&Candidate) -> Option<f64>;
    let all: [(&str, Coordinate); 5] = [
        ("C", |candidate| candidate.c),
        ("γ", |candidate| candidate.gamma),
        ("ε", |candidate| candidate.epsilon.filter(|&epsilon| epsilon > 0.0)),
        ("width of the first layer", |candidate| Some(*candidate.hidden.as_ref()?.first()? as f64)),
        ("hidden layers", |candidate| Some(candidate.hidden.as_ref()?.len() as f64)),
    ];
    let winner = &tuning.winner().filter(|winner| !winner.score.is_nan())?.candidate;
    let used: Vec<_> = all.into_iter().filter(|(_, of)| of(winner).is_some()).collect();
    let axis = |&(name, _): &(&str, Coordinate)| {
        let scale = if name == "hidden layers" { Scale::Linear } else { Scale::Log };
        SearchAxis { name: name.into(), scale }
    };
    let trial = |trial: &Trial| mercer_report::Trial {
        at: used.iter().map(|(_, of)| of(&trial.candidate)).collect(),
        score: trial.score,
        is_partial: !trial.is_full,
    };
    let (axes, trials) =
        (used.iter().map(axis).collect(), tuning.trials.iter().map(trial).collect());
    Some(Search { metric: tuning.metric, axes, trials, best: tuning.best? })
}
