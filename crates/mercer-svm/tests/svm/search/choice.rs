//! Which settings are tried, and which wins.

use mercer_svm::*;

use super::{Folded, Seen, small_grid, spy};
use crate::data::{Data, assert_close};
use crate::properties::in_pool;

fn scores(trials: &Trials) -> Vec<f64> {
    trials.all.iter().map(|trial| trial.score).collect()
}

#[test]
fn the_default_grid_is_that_of_libsvm_and_its_winner_is_refitted() {
    let data = Data::new(1, 60, 3, 2, 1.0);
    let (x, svc) = (data.dense(), Svc::new(Rbf::new(1.0)));
    let Tuned { trials, fit } = svc.tune(&Search::grid(), &x, &data.labels).unwrap();
    let tried = trials.all.iter().map(|trial| (trial.setting.c, trial.setting.gamma.unwrap()));
    let row = |c| (-15..=3).step_by(2).map(move |gamma| (2f64.powi(c), 2f64.powi(gamma)));
    assert!(tried.eq((-5..=15).step_by(2).flat_map(row)));

    let best = trials.best.unwrap();
    let top = scores(&trials).into_iter().fold(0.0, f64::max);
    let is_near = |trial: &&Trial| trial.score >= top - (top * (1.0 - top) / 60.0).sqrt() / 4.0;
    assert!(is_near(&&best));
    assert!(trials.all.iter().filter(is_near).all(|trial| trial.tie_break <= best.tie_break));
    let alone = Svc::new(Rbf::new(best.setting.gamma.unwrap())).c(best.setting.c);
    assert_eq!(fit.report.certificate, alone.fit(&x, &data.labels).unwrap().report.certificate);
}

#[test]
fn a_search_inside_scaling_does_not_care_for_the_units_of_the_features() {
    let (data, search) = (Data::new(1, 90, 3, 2, 1.0), small_grid().folds(3));
    let svr = WithScaling::new(WithSearch(Svr::new(Sum(Rbf::new(1.0), Linear)), search));
    let [plain, large] = [1.0, 4096.0].map(|unit| {
        let x = data.clone().map(|value| unit * value).rows;
        CrossValidation::new(2).run(&svr, &x, &data.targets).unwrap()
    });
    assert!(plain.status == Status::Optimal && plain.score > 0.7, "{}", plain.score);
    assert_close(&large.folds, &plain.folds, 1e-9);
}

#[test]
fn ties_go_to_the_simplest_setting_and_nan_never_wins() {
    let data = Data::new(2, 60, 3, 2, 1.0);
    let folded = Folded::new(data.dense(), &[1.0]);
    let validation = folded.validation();
    let best = |score: Score<'_, f64>| {
        let search = small_grid().epsilon([0.1, 100.0]);
        let trials =
            Svr::new(Rbf::new(1.0)).search(&search, &validation, &data.targets, Some(score));
        trials.unwrap().best.unwrap().setting
    };
    let simplest = Setting { c: 0.05, gamma: Some(0.1), epsilon: Some(100.0) };
    assert_eq!(best(&|_| 1.0), simplest);
    let is_constant = |found: &Predictions<'_, f64>| found.predicted[0] == found.predicted[1];
    let unless_constant = best(&|found| if is_constant(found) { f64::NAN } else { -5.0 });
    assert_eq!(unless_constant, Setting { epsilon: Some(0.1), ..simplest });
}

#[test]
fn the_default_scores_are_accuracy_and_squared_error_by_weight() {
    let data = Data::new(3, 90, 3, 3, 1.0);
    let folded = Folded::new(data.dense(), &[0.0, 1.0, 2.0, 3.0]);
    let (validation, weights) = (folded.validation(), &folded.weights);
    let total: f64 = weights.iter().sum();
    let (svc, svr, search) = (Svc::new(Rbf::new(1.0)), Svr::new(Rbf::new(1.0)), small_grid());

    let mean = |rows: &[usize], term: &dyn Fn(usize, usize) -> f64| {
        (0..).zip(rows).map(|(place, &row)| weights[row] * term(place, row)).sum::<f64>() / total
    };

    let cells = spy(|score| svc.search(&search, &validation, &data.labels, Some(score)));
    let accuracy = |(_, Seen(rows, said, _)): (_, Seen<u32>)| {
        mean(&rows, &|place, row| f64::from(said[place] == data.labels[row]))
    };
    let trials = svc.search(&search, &validation, &data.labels, None).unwrap();
    assert_close(&scores(&trials), &Vec::from_iter(cells.into_iter().map(accuracy)), 1e-12);

    let cells = spy(|score| svr.search(&search, &validation, &data.targets, Some(score)));
    let closeness = |(_, Seen(rows, said, _)): (_, Seen<f64>)| {
        -mean(&rows, &|place, row| (said[place] - data.targets[row]).powi(2))
    };
    let trials = svr.search(&search, &validation, &data.targets, None).unwrap();
    assert_close(&scores(&trials), &Vec::from_iter(cells.into_iter().map(closeness)), 1e-12);
}

#[test]
fn scores_depend_on_the_seed_and_not_on_threads_or_memory() {
    let data = Data::new(4, 700, 4, 2, 1.0);
    let run = |threads, memory, seed| {
        let limits = Limits { memory, ..Limits::default() };
        let svr = Svr::new(Rbf::new(1.0)).tolerance(1e-6).limits(limits);
        let search = small_grid().folds(3).seed(seed);
        scores(&in_pool(threads, || svr.tune(&search, &data.rows, &data.targets)).unwrap().trials)
    };
    let first = run(3, 1 << 30, 0);
    assert_eq!(run(3, 1 << 30, 0), first);
    assert_close(&run(1, 1 << 30, 0), &first, 1e-5);
    assert_close(&run(2, 0, 0), &first, 1e-5);
    assert!((run(3, 1 << 30, 1)[0] - first[0]).abs() > 1e-5);
}

#[test]
fn the_adaptive_winner_has_a_full_score_near_the_best_of_its_space() {
    let data = Data::new(5, 2500, 2, 2, 1.0);
    let labels: Vec<bool> = data.rows.iter().map(|x| (9.0 * x[0]).sin() * x[1] > 0.02).collect();
    let (x, svc) = (data.dense(), Svc::new(Rbf::new(2.0)));
    let within =
        |search: Search| search.c([0.25, 1.0, 4.0, 16.0, 64.0]).gamma([0.5, 2.0, 8.0, 32.0]);
    let adaptive = svc.tune(&within(Search::adaptive()), &x, &labels).unwrap().trials;
    let grid = svc.tune(&within(Search::grid()), &x, &labels).unwrap().trials;

    let best = adaptive.best.unwrap();
    assert!(best.is_full && best.score >= grid.best.unwrap().score - 0.003);
    assert!(adaptive.all.iter().any(|trial| !trial.is_full));
    for trial in adaptive.all.iter().filter(|trial| trial.is_full) {
        let cell = grid.all.iter().find(|cell| cell.setting == trial.setting).unwrap();
        assert!((trial.score - cell.score).abs() < 1e-3 && (trial.share, trial.splits) == (1.0, 5));
    }
}

#[test]
fn a_large_regression_chooses_by_rough_fits_and_scores_its_winner_in_full() {
    let data = Data::new(5, 2500, 2, 2, 1.0);
    let (x, svr) = (data.dense(), Svr::new(Rbf::new(1.0)));
    let within = |search: Search| {
        search.c([0.25, 1.0, 4.0]).gamma([0.125, 0.5, 2.0, 8.0, 32.0]).epsilon([0.125])
    };
    let [adaptive, grid] = [Search::adaptive(), Search::grid()]
        .map(|search| svr.tune(&within(search), &x, &data.targets).unwrap().trials);
    let in_grid = |trial: &Trial| grid.all.iter().find(|it| it.setting == trial.setting).unwrap();

    let best = adaptive.best.unwrap();
    assert!(best.is_full && best.score >= 1.01 * grid.best.unwrap().score);
    assert!((best.score / in_grid(&best).score - 1.0).abs() < 1e-3);
    let rough = Vec::from_iter(adaptive.all.iter().filter(|it| it.splits == 5 && **it != best));
    assert!(!rough.is_empty());
    for trial in rough {
        assert!(!trial.is_full && (trial.score / in_grid(trial).score - 1.0).abs() < 1e-2);
    }
}

#[test]
fn the_adaptive_search_finds_a_pattern_far_finer_than_the_spread_of_the_data() {
    let data = Data::new(7, 16_000, 1, 2, 1.0);
    let labels: Vec<bool> = data.rows.iter().map(|x| (40.0 * x[0]).sin() > 0.0).collect();
    let tuned = Svc::new(Rbf::new(2.0)).tune(&Search::adaptive(), &data.rows, &labels).unwrap();
    let best = tuned.trials.best.unwrap();
    assert!(best.is_full && best.score > 0.99, "{best:?}");
}

#[test]
fn the_adaptive_search_follows_the_units_of_the_target() {
    let data = Data::new(6, 200, 2, 2, 1.0);
    let best = |unit: f64| {
        let targets: Vec<f64> = data.targets.iter().map(|target| unit * target).collect();
        let svr = Svr::new(Rbf::new(1.0)).tolerance(1e-5 * unit);
        svr.tune(&Search::adaptive(), &data.rows, &targets).unwrap().trials.best.unwrap()
    };
    let (plain, large) = (best(1.0), best(65536.0));
    assert_eq!(large.setting.c, 65536.0 * plain.setting.c);
    assert!((large.score / 65536f64.powi(2) - plain.score).abs() < 1e-5);
    // The noise alone has a variance of 0.03.
    assert!(plain.score > -0.04);
}
