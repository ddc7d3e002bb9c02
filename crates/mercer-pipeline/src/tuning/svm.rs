//! Hands the folds and the metric to `mercer-svm`'s search over C, γ and ε.

use mercer_data::metrics::{Merit, Outcomes};
use mercer_monitor::Status;
use mercer_svm::{Features, Predictions, Search, Setting, Trials, Validation};

use super::{Candidate, Contest, Standings, Trial};
use crate::encoder::Truth;
use crate::job::Job;
use crate::kinds::svm::{svc, svr};
use crate::{Error, Metric};

pub(crate) fn tune(contest: &Contest<'_>) -> Result<Standings, Error> {
    let &Contest { study, whole, splits, metric, .. } = contest;
    let of_fold = |number: usize| Ok(study.fold(&splits[number])?.into_matrix());
    let features = match is_the_same_in_every_fold(contest)? {
        true => Features::Shared(whole.matrix().view()),
        false => Features::PerSplit(&of_fold),
    };
    let job = whole.job(contest.oversight());
    let validation = Validation { features, splits, weights: job.weights };
    let (search, unit) = (space(contest, &job), job.encoder.target_scaling());

    let trials = match job.truth {
        Truth::Classes(classes) => {
            let count = job.encoder.class_names().len();
            let judge = |said: &Predictions<'_, u32>| {
                contest.merit(&Outcomes::Classes(said.outcomes(classes, count, |&class| class)))
            };
            svc(&job)?.search_by(&search, &validation, classes, &judge)?
        }
        Truth::Numbers(targets) => {
            let score = |said: &Predictions<'_, f64>| {
                let truth = said.rows.iter().map(|&row| unit.undo(targets[row])).collect();
                let predicted = said.predicted.iter().map(|&value| unit.undo(value)).collect();
                contest.merit(&Outcomes::Numbers { truth, predicted }).score
            };
            svr(&job).search(&search, &validation, targets, Some(&score))?
        }
    };
    Ok(standings(&trials, metric, &job))
}

/// Whether fitting the scaling and filling inside each fold is known to change nothing.
fn is_the_same_in_every_fold(contest: &Contest<'_>) -> Result<bool, Error> {
    let oversight = contest.oversight();
    let monitor = oversight.monitor(1);
    for split in contest.splits {
        if monitor.poll().is_err() || contest.study.fold(split)?.matrix() != contest.whole.matrix()
        {
            return Ok(false);
        }
    }
    Ok(true)
}

fn space(contest: &Contest<'_>, job: &Job<'_>) -> Search {
    let mut search = if contest.is_grid { Search::grid() } else { Search::adaptive() };
    if let Some(c) = job.options.c {
        search = search.c([c]);
    }
    if let Some(gamma) = job.options.gamma {
        search = search.gamma([gamma]);
    }
    if job.options.epsilon.is_some() && job.truth.numbers().is_ok() {
        search = search.epsilon([job.epsilon().0]);
    }
    search.seed(job.seed)
}

fn standings(found: &Trials, metric: Metric, job: &Job<'_>) -> Standings {
    let unit = job.encoder.target_scaling().divisor;
    let trial = |trial: &mercer_svm::Trial| {
        let Setting { c, gamma, epsilon } = trial.setting;
        let epsilon = epsilon.map(|scaled| job.options.epsilon.unwrap_or(scaled * unit));
        let candidate = Candidate { c: Some(c), gamma, epsilon, hidden: None };
        // Taking the merit twice gives the score back.
        Trial {
            candidate,
            score: metric.merit(trial.score),
            merit: Merit { score: trial.score, margin: trial.margin, tie_break: trial.tie_break },
            is_full: trial.is_full,
            share: trial.share,
            folds: trial.splits,
            status: trial.status,
        }
    };
    let is_best =
        |trial: &mercer_svm::Trial| found.best.is_some_and(|best| best.setting == trial.setting);
    // A search that was stopped may have chosen a setting that it had no time to score.
    let all = if found.all.is_empty() { found.best.as_slice() } else { &found.all };
    Standings {
        trials: all.iter().map(trial).collect(),
        best: all.iter().position(is_best),
        stopped: Some(found.status)
            .filter(|status| matches!(status, Status::TimeLimit | Status::Cancelled)),
    }
}
