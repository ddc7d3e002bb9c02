//! A blend, against targets whose law is known.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mercer_blend::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Rows of numbers between −1 and 1.
fn uniform(rows: usize, cols: usize, seed: u64) -> Vec<Vec<f64>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..rows).map(|_| (0..cols).map(|_| random.random_range(-1.0..1.0)).collect()).collect()
}

/// Of variance ⅓.
fn noise(rows: usize) -> Vec<f64> {
    uniform(rows, 1, 99).concat()
}

fn squared_error(a: &[f64], b: impl IntoIterator<Item = f64>) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / a.len() as f64
}

fn loss_of(report: &BlendReport, family: Family) -> f64 {
    report.leaderboard.iter().find(|it| it.family == family).unwrap().loss
}

#[test]
fn a_product_is_learnt_to_the_noise_though_no_column_has_a_main_effect() {
    let (x, new, law) =
        (uniform(400, 4, 1), uniform(400, 4, 2), |it: &Vec<f64>| 9.0 * it[0] * it[1]);
    let y = Vec::from_iter(x.iter().zip(noise(400)).map(|(row, noise)| law(row) + noise));
    let Fit { model, report } = Blend::regressor().folds(4).fit(&x, &y).unwrap();
    assert!(loss_of(&report, Family::Additive) > 0.9 * report.baseline_loss);
    assert!((0.3..0.6).contains(&report.loss), "{}", report.loss);
    assert!((report.loss - squared_error(&report.out_of_fold, y)).abs() < 1e-9);
    assert!(squared_error(&model.predict(&new).unwrap(), new.iter().map(law)) < 0.25);
}

#[test]
fn probabilities_are_near_the_true_ones() {
    let (x, law) = (uniform(1200, 2, 3), |it: &Vec<f64>| 1.0 / (1.0 + (1.0 - 3.0 * it[0]).exp()));
    let y = Vec::from_iter(x.iter().zip(noise(1200)).map(|(row, it)| (it + 1.0) / 2.0 < law(row)));
    let model = Blend::classifier().folds(3).fit(&x, &y).unwrap().model;
    let found = Vec::from_iter(model.probabilities(&x).unwrap().chunks(2).map(|it| it[1]));
    assert!(squared_error(&found, x.iter().map(law)).sqrt() < 0.04);
}

#[test]
fn a_target_of_noise_is_predicted_no_better_than_by_a_constant() {
    for (rows, cols) in [(300, 5), (60, 300)] {
        let report =
            Blend::regressor().folds(4).fit(&uniform(rows, cols, 4), &noise(rows)).unwrap().report;
        assert!(report.loss > 0.97 * report.baseline_loss, "{rows}: {report:?}");
    }
}

#[test]
fn a_few_columns_are_found_among_more_than_there_are_rows() {
    let x = uniform(80, 600, 5);
    let y = Vec::from_iter(x.iter().map(|row| row[7] - row[300]));
    let report = Blend::regressor().families(&[Family::Additive]).fit(&x, &y).unwrap().report;
    assert!(report.loss < 0.05 * report.baseline_loss, "{}", report.loss);
}

#[test]
fn a_group_that_is_held_out_is_not_remembered() {
    let (codes, effects) = (Vec::from_iter((0..300).map(|row| row / 5)), noise(60));
    let (starts, ones) = (Vec::from_iter(0..=300), vec![1.0; 300]);
    let x = MatrixView::sparse(&starts, &codes, &ones, 60).unwrap();
    let y = Vec::from_iter(codes.iter().map(|&code| effects[code as usize]));
    let blend = Blend::regressor().columns(vec![Column::Category(0..60)]).folds(5);
    let share = |blend: Blend<Regression>| {
        let report = blend.fit(x, &y).unwrap().report;
        report.loss / report.baseline_loss
    };
    assert!(share(blend.clone()) < 0.1);
    assert!(
        share(blend.constraints(SplitConstraints { groups: Some(codes.clone()), times: None }))
            > 0.97
    );
}

#[test]
fn copies_of_a_row_share_a_fold_but_rows_that_are_equal_by_chance_do_not() {
    let folds = |x: &Vec<Vec<f64>>, y: &[f64]| {
        Blend::regressor().families(&[Family::Additive]).fit(x, y).unwrap().report.folds
    };
    let twice = |x: Vec<Vec<f64>>| [x.clone(), x].concat();
    let (x, y) = (twice(uniform(60, 3, 13)), noise(60).repeat(2));
    let coarse = x.iter().map(|row| row.iter().map(|it| it.signum()).collect()).collect();
    let sums = Vec::from_iter(x.iter().map(|row| row.iter().map(|it| it.signum()).sum()));
    let found = [folds(&x, &y), folds(&x, &noise(120)), folds(&coarse, &sums)];
    assert_eq!(found.map(|folds| folds[..60] == folds[60..]), [true, false, false]);
}

#[test]
fn with_times_only_late_rows_are_scored_and_the_model_has_seen_the_last() {
    let (x, times) = (uniform(270, 1, 6), Vec::from_iter((0..270).map(f64::from)));
    let x = Vec::from_iter(x.iter().zip(&times).map(|(row, &time)| vec![row[0], time]));
    let y = Vec::from_iter(x.iter().map(|row| 4.0 * row[0] + f64::from(row[1] >= 240.0)));
    let constraints = SplitConstraints { groups: None, times: Some(times) };
    let Fit { model, report } = Blend::regressor().constraints(constraints).fit(&x, &y).unwrap();
    assert_eq!(report.rows, Vec::from_iter(150..270));
    assert!(squared_error(&report.out_of_fold[90..], y[240..].to_vec()) > 0.7);
    assert!((model.predict(&[0.0, 265.0]).unwrap()[0] - 1.0).abs() < 0.25);
}

#[test]
fn the_model_has_seen_a_group_that_is_most_of_the_table() {
    let x = uniform(200, 1, 11);
    let y =
        Vec::from_iter((0..).zip(&x).map(|(at, row)| row[0] * if at < 190 { 3.0 } else { 1.0 }));
    let groups = Some((0..200).map(|row| u32::from(row >= 190)).collect());
    let blend = Blend::regressor().constraints(SplitConstraints { groups, times: None });
    let fit = blend.families(&[Family::Additive]).fit(&x, &y).unwrap();
    let ends = fit.model.predict(&[[-0.5], [0.5]]).unwrap();
    let slope = (ends[1] - ends[0]) / fit.report.leaderboard[0].weight;
    assert!((slope - 2.9).abs() < 0.3, "{slope}");
}

#[test]
fn half_a_year_of_dates_has_no_season_to_undo_its_trend() {
    // From July to December 2022.
    let x = Vec::from_iter((0..184).map(|day| [19_174.0 + f64::from(day)]));
    let y = Vec::from_iter((0..184).map(f64::from));
    let blend = Blend::regressor().columns(vec![Column::Date(0..1)]).folds(4);
    let january = blend.fit(&x, &y).unwrap().model.predict(&[19_362.0]).unwrap()[0];
    assert!((175.0..195.0).contains(&january), "{january}");
}

#[test]
fn a_later_date_keeps_the_last_level_of_a_series_that_wanders() {
    let x = Vec::from_iter((0..300).map(|day| [19_000.0 + f64::from(day)]));
    let y = Vec::from_iter((0..300).map(|day| (f64::from(day.min(265)) / 13.0).sin()));
    let blend = Blend::regressor().columns(vec![Column::Date(0..1)]).folds(4);
    let later = blend.fit(&x, &y).unwrap().model.predict(&[19_340.0]).unwrap()[0];
    assert!((later - y[299]).abs() < 0.2, "{later}");
}

#[test]
fn a_stop_keeps_the_members_that_were_fitted() {
    let x = uniform(200, 1, 12);
    let fit = |most: usize| {
        let looks = Arc::new(AtomicUsize::new(0));
        let seen = looks.clone();
        let observer = move |_: &Progress| match seen.fetch_add(1, Relaxed) >= most {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let blend = Blend::regressor().families(&[Family::Additive]).folds(100);
        (blend.observer(Arc::new(observer)).fit(&x, &x.concat()).unwrap(), looks.load(Relaxed))
    };
    let (Fit { report, .. }, _) = fit(fit(usize::MAX).1 / 3);
    assert_eq!(report.status, Status::Cancelled);
    assert!(report.rows.len() < 200 && report.leaderboard[0].weight > 0.5, "{report:?}");
}

#[test]
fn a_skewed_positive_target_is_never_predicted_below_zero() {
    let x = uniform(200, 2, 7);
    let y = Vec::from_iter(x.iter().map(|row| (3.0 * row[0]).exp().floor()));
    let model = Blend::regressor().folds(2).fit(&x, &y).unwrap().model;
    let far = model.predict(&vec![vec![-1e300, 0.0], vec![-1.0, 1e300], vec![1e300, 0.0]]).unwrap();
    assert!(far.iter().all(|it| (0.0..50.0).contains(it)) && far[2] > 10.0, "{far:?}");
}

#[test]
fn a_row_of_weight_zero_is_absent_and_a_saved_model_predicts_the_same() {
    let x = uniform(130, 3, 8);
    let mut y = Vec::from_iter(x.iter().map(|row| (1.5 * row[0] + 1.5) as i32));
    let blend = Blend::classifier().folds(2);
    let model = blend.fit(&x[..120].to_vec(), &y[..120]).unwrap().model;
    y[120..].fill(7);
    let weights = Vec::from_iter((0..130).map(|row| f64::from(row < 120)));
    let file = tempfile::NamedTempFile::new().unwrap();
    blend.fit_weighted(&x, &y, &weights).unwrap().model.save(file.path()).unwrap();
    let loaded = BlendModel::<i32>::load(file.path()).unwrap();
    assert_eq!(loaded.classes(), [0, 1, 2]);
    assert_eq!(loaded.probabilities(&x).unwrap(), model.probabilities(&x).unwrap());
}

#[test]
fn a_fit_that_is_cancelled_at_any_point_says_so_and_still_predicts() {
    let (x, y) = (uniform(200, 2, 9), noise(200));
    for steps in [0, 10, 120] {
        let observer = move |it: &Progress| match it.iterations >= steps {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let fit = Blend::regressor().folds(2).observer(Arc::new(observer)).fit(&x, &y).unwrap();
        assert_eq!(fit.report.status, Status::Cancelled);
        assert!(fit.model.predict(&x).unwrap().iter().all(|it| it.abs() < 1.0));
    }
}

#[test]
fn bad_input_is_an_error() {
    let (x, y) = (uniform(20, 2, 10), noise(20));
    let fit = |blend: Blend<Regression>| blend.fit(&x, &y).unwrap_err();
    assert!(matches!(fit(Blend::regressor().columns(Column::numbers(3))), Error::Columns));
    assert!(matches!(fit(Blend::regressor().folds(1)), Error::Input(_)));
    let one_group = SplitConstraints { groups: Some(vec![0; 20]), times: None };
    assert!(matches!(fit(Blend::regressor().constraints(one_group)), Error::NoSplit));
}
