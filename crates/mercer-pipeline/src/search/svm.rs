//! Hands the folds and the metric to `mercer-svm`'s search over C, γ and ε.

use mercer_data::metrics::{Outcomes, SelectionScore};
use mercer_monitor::Status;
use mercer_svm::{Features, Predictions, Search as Space, Setting, Svc, Svr, Trials, Validation};

use super::{Search, Trial, Tuning};
use crate::problem::Problem;
use crate::{Error, Options, StandardKernel, Summary, Targets};

pub(crate) fn tune(
    search: &Search<'_>,
    svc: fn(&Problem<'_>) -> Result<Svc<StandardKernel, u32>, Error>,
    svr: fn(&Problem<'_>) -> Svr<StandardKernel>,
) -> Result<Tuning, Error> {
    let &Search { folds, splits, .. } = search;
    let of_fold = |number: usize| Ok(folds.features(&splits[number], search.oversight())?);
    let features = match is_the_same_in_every_fold(search)? {
        true => Features::Shared(search.problem.x),
        false => Features::PerSplit(&of_fold),
    };
    let problem = Problem { oversight: search.oversight(), ..*search.problem };
    let validation = Validation { features, splits, weights: problem.weights };
    let (space, target) = (space(search), &problem.encoder.target);

    let trials = match problem.targets {
        Targets::Classes(classes) => {
            let count = problem.encoder.class_names().len();
            let score = |said: &Predictions<'_, u32>| {
                let mut outcomes = said.outcomes(classes, count, |&class| class);
                outcomes.positive = problem.encoder.positive_class();
                search.selection_score(&Outcomes::Classes(outcomes))
            };
            svc(&problem)?.search_by(&space, &validation, classes, &score)?
        }
        Targets::Numbers(targets) => {
            let score = |said: &Predictions<'_, f64>| {
                let truth = said.rows.iter().map(|&row| target.truth(targets[row])).collect();
                let predicted =
                    said.predicted.iter().map(|&value| target.prediction(value)).collect();
                search.selection_score(&Outcomes::Numbers { truth, predicted }).score
            };
            svr(&problem).search(&space, &validation, targets, Some(&score))?
        }
    };
    Ok(result(search, &trials))
}

/// Whether fitting the scaling and imputation inside each fold is known to change nothing.
fn is_the_same_in_every_fold(search: &Search<'_>) -> Result<bool, Error> {
    let oversight = search.oversight();
    let monitor = oversight.monitor(1);
    for split in search.splits {
        if monitor.poll().is_err()
            || search.folds.features(split, search.oversight())? != *search.features
        {
            return Ok(false);
        }
    }
    Ok(true)
}

fn space(&Search { problem, is_grid, .. }: &Search<'_>) -> Space {
    let mut space = if is_grid { Space::grid() } else { Space::adaptive() };
    if let Some(c) = problem.options.c {
        space = space.c([c]);
    }
    if let Some(gamma) = problem.options.gamma {
        space = space.gamma([gamma]);
    }
    if problem.options.epsilon.is_some() && problem.targets.numbers().is_ok() {
        space = space.epsilon([problem.epsilon().0]);
    }
    space.seed(problem.seed)
}

fn result(search: &Search<'_>, found: &Trials) -> Tuning {
    let (given, unit) = (search.problem.options, search.problem.encoder.target_scaling().divisor);
    let trial = |trial: &mercer_svm::Trial| {
        let &mercer_svm::Trial { setting, score, margin, tie_break, .. } = trial;
        let Setting { c, gamma, epsilon } = setting;
        let epsilon = epsilon.map(|scaled| given.epsilon.unwrap_or(scaled * unit));
        let hyperparameters = Summary::of("c", c).with_some("gamma", gamma);
        Trial {
            hyperparameters: hyperparameters.with_some("epsilon", epsilon),
            options: Options { c: Some(c), gamma, epsilon, ..given.clone() },
            // Setting the sign twice gives the metric back.
            score: search.metric.signed(score),
            selection: SelectionScore { score, margin, tie_break },
            is_full: trial.is_full,
            share: trial.share,
            folds: trial.splits,
            status: trial.status,
        }
    };
    // A search that was stopped may have chosen a setting that it had no time to score.
    let all = if found.all.is_empty() { found.best.as_slice() } else { &found.all };
    let best = found.best.and_then(|best| all.iter().position(|it| it.setting == best.setting));
    let was_stopped = matches!(found.status, Status::TimeLimit | Status::Cancelled);
    search.result(all.iter().map(trial).collect(), best, was_stopped.then_some(found.status))
}
