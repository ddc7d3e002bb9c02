//! A search that is stopped keeps what it had finished, and nothing else.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use mercer_svm::*;

use super::{Folded, small_grid};
use crate::data::Data;
use crate::limits::{cancelling, steps};
use crate::properties::in_pool;

fn search(svc: Svc<Rbf, u32>, search: &Search) -> Trials {
    let data = Data::new(1, 400, 4, 2, 1.0);
    let folded = Folded::new(data.dense(), &[1.0]);
    in_pool(2, || svc.search(search, &folded.validation(), &data.labels, None)).unwrap()
}

fn svc() -> Svc<Rbf, u32> {
    Svc::new(Rbf::new(1.0)).tolerance(1e-6)
}

#[test]
fn a_cancelled_search_has_the_true_scores_of_some_settings() {
    let grid = small_grid().gamma((1..30).map(f64::from));
    let whole = search(svc(), &grid);
    let part = search(svc().observer(cancelling(|now| now.solved > 0)), &grid);
    assert_eq!((whole.status, part.status), (Status::Optimal, Status::Cancelled));
    assert!((1..whole.all.len()).contains(&part.all.len()));
    assert!(part.all.iter().all(|trial| whole.all.contains(trial)));
    assert!(part.all.iter().all(|trial| trial.score - trial.margin <= part.best.unwrap().score));
}

#[test]
fn the_observer_sees_the_settings_add_up_to_those_planned() {
    for plan in [small_grid(), Search::adaptive()] {
        let last = Arc::new(Mutex::new((0, 0)));
        let seen = last.clone();
        let observer = move |progress: &Progress| {
            assert!(progress.solved <= progress.problems);
            *seen.lock().unwrap() = (progress.solved, progress.problems);
            ControlFlow::Continue(())
        };
        let trials = search(svc().observer(Arc::new(observer)), &plan);
        let (solved, planned) = *last.lock().unwrap();
        assert!(solved == planned && planned >= trials.all.len());
    }
}

#[test]
fn under_a_time_limit_the_largest_c_comes_last_and_scores_the_same() {
    let limits = Limits { time: Some(Duration::from_secs(3600)), ..Limits::default() };
    let (svc, whole) = (svc().limits(limits), search(svc(), &small_grid()));
    assert_eq!(search(svc.clone(), &small_grid()).all, whole.all);
    let part = search(svc.observer(cancelling(|now| now.solved >= 6)), &small_grid());
    assert!(part.all.len() >= 6 && part.all[..6] == whole.all[..6]);
}

#[test]
fn no_time_gives_no_trial_and_a_fit_that_says_so() {
    let data = Data::new(1, 100, 4, 2, 1.0);
    let svc = svc().limits(Limits { time: Some(Duration::ZERO), ..Limits::default() });
    for plan in [small_grid(), Search::adaptive()] {
        let Tuned { trials, fit } = svc.tune(&plan, &data.rows, &data.labels).unwrap();
        assert_eq!((trials.all.len(), trials.best), (0, None));
        assert_eq!([trials.status, fit.report.status], [Status::TimeLimit; 2]);
    }
}

#[test]
fn a_trial_says_whether_its_fits_met_the_tolerance() {
    let trials = search(svc().limits(steps(20)), &small_grid());
    assert_eq!((trials.all.len(), trials.status), (8, Status::IterationLimit));
    assert!(trials.all.iter().all(|trial| trial.status == Status::IterationLimit));
}
