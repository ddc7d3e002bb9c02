use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{Blend, Column, Ensemble, Family, Progress, SplitConstraints, Status};

const KERNEL: &[Family] = &[Family::Kernel];

/// Six columns, and the product of the first two.
fn table(rows: usize, seed: u64) -> (Vec<[f64; 6]>, Vec<f64>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let row = |_| std::array::from_fn(|_| random.random_range(-1.0..1.0));
    let x: Vec<[f64; 6]> = (0..rows).map(row).collect();
    let y = x.iter().map(|x| x[0] * x[1]).collect();
    (x, y)
}

#[test]
fn a_folds_own_targets_do_not_move_its_scores() {
    // With noise, so that the solver converges and rounding is not magnified.
    let ((x, signal), (_, noise)) = (table(80, 0), table(80, 1));
    let mut y = Vec::from_iter(signal.iter().zip(noise).map(|(signal, noise)| signal + noise));
    let blend = Blend::regressor().families(KERNEL);
    let before = blend.fit(&x, &y).unwrap().report;
    let own = Vec::from_iter((0..80).filter(|&row| before.folds[row] == 1));
    own.windows(2).for_each(|pair| y.swap(pair[0], pair[1]));
    let after = blend.fit(&x, &y).unwrap().report;
    let moved = |row: usize| {
        (before.leaderboard[0].out_of_fold[row] - after.leaderboard[0].out_of_fold[row]).abs()
            > 1e-4
    };
    assert!(!own.iter().any(|&row| moved(row)) && (0..80).any(moved));
}

#[test]
fn a_skewed_interaction_is_learnt_from_three_groups_and_survives_a_file() {
    let ((x, y), (new, truth)) = (table(150, 0), table(100, 1));
    let skewed = |y: &[f64]| Vec::from_iter(y.iter().map(|y| (3.0 * y).exp()));
    let groups = Some((0..150).map(|row| row % 3).collect());
    let blend = Blend::regressor().families(KERNEL);
    let blend = blend.constraints(SplitConstraints { groups, times: None });
    let (model, folder) = (blend.fit(&x, &skewed(&y)).unwrap().model, tempfile::tempdir().unwrap());
    model.save(folder.path().join("model")).unwrap();
    let said = Ensemble::load(folder.path().join("model")).unwrap().predict(&new).unwrap();
    assert_eq!(said, model.predict(&new).unwrap());
    let is_near = |(said, truth): &(&f64, f64)| (*said / truth - 1.0).abs() < 0.2;
    assert!(said.iter().zip(skewed(&truth)).filter(is_near).count() > 80);
}

#[test]
fn an_interaction_is_learnt_under_a_trend_and_holds_at_later_dates() {
    // Whole weeks, so that a date has no part but its trend.
    let dated = |(x, y): (Vec<[f64; 6]>, Vec<f64>), first: usize| -> (Vec<_>, Vec<_>) {
        let each = |(row, (x, y)): (usize, ([f64; 6], f64))| {
            let week = first + row / 6;
            ([19_000.0 + 7.0 * week as f64, x[0], x[1]], y + week as f64 / 15.0)
        };
        x.into_iter().zip(y).enumerate().map(each).unzip()
    };
    let ((x, y), (later, truth)) = (dated(table(300, 0), 0), dated(table(30, 1), 50));
    let columns = vec![Column::Date(0..1), Column::Number(1..2), Column::Number(2..3)];
    let blend = Blend::regressor().columns(columns).families(&[Family::Additive, Family::Kernel]);
    for [link, inverse] in [[|y| y, |y| y], [f64::exp, f64::ln]] {
        let targets = Vec::from_iter(y.iter().copied().map(link));
        let said = blend.fit(&x, &targets).unwrap().model.predict(&later).unwrap();
        let squares = said.into_iter().zip(&truth).map(|(said, y)| (inverse(said) - y).powi(2));
        // The interaction alone has a variance of 1/9.
        let error = squares.sum::<f64>() / truth.len() as f64;
        assert!(error < 0.04, "{error}");
    }
}

#[test]
fn classes_that_only_an_interaction_tells_are_learnt() {
    let ((x, y), (new, truth)) = (table(160, 0), table(100, 1));
    for cuts in [&[0.0][..], &[-0.15, 0.15]] {
        let class = |y: &f64| cuts.partition_point(|cut| cut < y);
        let labels = Vec::from_iter(y.iter().map(class));
        let model = Blend::classifier().families(KERNEL).fit(&x, &labels).unwrap().model;
        let said = model.predict(&new).unwrap();
        assert!(said.iter().zip(&truth).filter(|&(&said, y)| said == class(y)).count() > 80);
    }
}

#[test]
fn cancelling_while_scales_are_learnt_leaves_no_member() {
    let ((x, y), calls) = (table(80, 0), AtomicUsize::new(0));
    let observer = move |_: &Progress| match calls.fetch_add(1, Ordering::Relaxed) {
        ..20 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let fit = Blend::regressor().families(KERNEL).observer(Arc::new(observer)).fit(&x, &y).unwrap();
    assert_eq!((fit.report.status, fit.model.families().count()), (Status::Cancelled, 0));
}
