//! Which side of a boundary a row is said to be on.

use mercer_svm::*;

use crate::data::{Data, assert_close};
use crate::limits::steps;
use crate::properties::reload;

fn outliers(model: &OneClassModel<StandardKernel>, x: &Matrix) -> usize {
    let (inside, scores) = (model.predict(x).unwrap(), model.scores(x).unwrap());
    assert!(inside.iter().zip(scores).all(|(&inside, score)| inside == (score > 0.0)));
    inside.into_iter().filter(|inside| !inside).count()
}

#[test]
fn at_most_a_share_nu_of_the_training_rows_are_outliers() {
    let equal = Matrix::dense(vec![0.7; 15], 5, 3).unwrap();
    let [wide, long] =
        [(200, 10), (2000, 4)].map(|(rows, width)| Data::new(1, rows, width, 2, 1.0));
    let cubic = StandardKernel::Polynomial { degree: 3, gamma: 1.0, coef0: 1.0 };
    for kernel in [StandardKernel::Rbf { gamma: 1.0 }, StandardKernel::Linear, cubic] {
        for x in [&equal, &wide.dense(), &long.dense()] {
            for nu in [1e-6, 0.02, 0.5, 1.0] {
                let fit = OneClass::new(kernel).nu(nu).fit(x).unwrap();
                let found = outliers(&fit.model, x);
                assert!(found as f64 <= nu * x.view().rows() as f64, "{found}: {kernel:?}, {nu}");
                assert!(fit.model.certify(x).unwrap().kkt_violation <= 1e-3);
            }
        }
    }
}

#[test]
fn a_fit_that_stops_short_keeps_the_share_too() {
    let x = Data::new(2, 400, 6, 2, 1.0).dense();
    let svm = OneClass::new(StandardKernel::Rbf { gamma: 1.0 }).nu(0.1).limits(steps(5));
    let fit = svm.fit(&x).unwrap();
    assert!(fit.report.status == Status::IterationLimit && outliers(&fit.model, &x) <= 40);
}

#[test]
fn a_tiny_nu_gives_the_same_region_as_any_that_leaves_no_row_out() {
    let x = Data::new(3, 300, 3, 2, 1.0).dense();
    let scores = |nu: f64| {
        let scores = OneClass::new(Rbf::new(1.0)).nu(nu).fit(&x).unwrap().model.scores(&x).unwrap();
        Vec::from_iter(scores.into_iter().map(|score| score / (300.0 * nu)))
    };
    assert_close(&scores(1e-8), &scores(1.0 / 300.0), 1e-2);
}

#[test]
fn the_one_class_gamma_leaves_no_hole_in_a_square_and_fills_no_gap() {
    for (seed, nu) in (0..).zip([0.5, 0.5, 0.2, 0.1, 0.05]) {
        let square = Data::new(seed, 1000, 2, 1, 1.0).map(|value| value - 0.8 / 2f64.sqrt()).rows;
        let map = |to: fn(&Vec<f64>) -> Vec<f64>| square.iter().map(to).collect::<Vec<_>>();
        let pair = map(|x| vec![x[0] / 2.0 + x[0].signum(), 2.0 * x[1]]);
        let ring = map(|x| [x[0], x[1]].map(|z| z * (0.3 + 1.0 / x[0].hypot(x[1]))).into());
        for (x, is_dense) in [(&square, true), (&pair, false), (&ring, false)] {
            let gamma = one_class_gamma(x, &[1.0; 1000], nu).unwrap();
            let model = OneClass::new(Rbf::new(gamma)).nu(nu).fit(x).unwrap().model;
            let centre = [[0.0, 0.0], [0.1, 0.1], [-0.1, 0.05]];
            assert_eq!(model.predict(&centre).unwrap(), [is_dense; 3], "ν {nu}, γ {gamma}");
        }
    }
    assert_eq!(one_class_gamma(&[[2.0], [2.0], [9.0]], &[1.0, 5.0, 0.0], 0.5), Ok(1.0));
}

/// One row in five is rare where x is high, and none elsewhere.
fn imbalanced() -> (Vec<[f64; 1]>, Vec<bool>) {
    (0..400).map(|row| ([f64::from(row) / 400.0], row >= 250 && row % 5 == 0)).unzip()
}

#[test]
fn class_weights_decide_with_probabilities_too() {
    let (x, labels) = imbalanced();
    let svc = Svc::new(Rbf::new(2.0)).probability(true).balanced();
    let model = reload(&svc.fit(&x, &labels).unwrap().model);
    let probabilities = model.probabilities(&[[0.1], [0.85]]).unwrap();
    assert!(probabilities[3] < 0.35);
    assert_eq!(model.predict(&[[0.1], [0.85]]).unwrap(), [false, true]);
}

#[test]
fn a_search_with_probabilities_scores_what_fits_to_its_splits_predict() {
    let ((x, labels), weights) = (imbalanced(), vec![1.0; 400]);
    let splits = Split::of_folds(&[0, 1, 2].map(|fold| (fold..400).step_by(3).collect()));
    let features = Features::Shared((&x).into());
    let validation = Validation { features, splits: &splits, weights: &weights };
    let svc = Svc::new(Rbf::new(2.0)).probability(true).class_weight(true, 8.0);
    let trials = svc.search(&Search::adaptive(), &validation, &labels, None).unwrap();
    assert!(trials.all.contains(&trials.best.unwrap()));
    for trial in trials.all {
        let mut right = 0.0;
        for Split { train, test } in &splits {
            let weights = Vec::from_iter((0..400).map(|row| f64::from(train.contains(&row))));
            let model = svc.with(trial.setting).fit_weighted(&x, &labels, &weights).unwrap().model;
            let said = model.predict(&x).unwrap();
            let hits = test.iter().filter(|&&row| said[row] == labels[row]);
            right += hits.map(|&row| if labels[row] { 8.0 } else { 1.0 }).sum::<f64>();
        }
        assert_close(&[trial.score], &[right / (370.0 + 8.0 * 30.0)], 1e-12);
    }
}

#[test]
fn an_infinite_c_keeps_every_target_in_the_tube_or_says_that_it_cannot() {
    let x: Vec<[f64; 1]> = (0..30).map(|step| [f64::from(step) / 5.0]).collect();
    let y: Vec<f64> = x.iter().map(|[x]| x.sin()).collect();
    let fit = Svr::new(Rbf::new(1.0)).c(f64::INFINITY).fit(&x, &y).unwrap();
    assert_eq!(fit.report.status, Status::Optimal);
    assert!(fit.model.slack(&x, &y).unwrap().iter().all(|&slack| slack <= 1e-3));
    let line = Svr::new(Linear).c(f64::INFINITY).fit(&x, &y).unwrap();
    assert_eq!(line.report.status, Status::Infeasible);
}

#[test]
fn a_row_on_or_near_the_boundary_has_one_class_alone_and_among_others() {
    // Mirror images, so the score on the line x = 0 is 0 but for the solver's last digits.
    let half = (0..40).map(|at| [1.0 + f64::from(at % 5) / 3.0, f64::from(at / 5) / 3.0]);
    let x = Vec::from_iter(half.flat_map(|[a, b]| [[a, b], [-a, b]]));
    let labels = Vec::from_iter(x.iter().map(|row| row[0] > 0.0));
    let model = Svc::new(Rbf::new(0.5)).c(1e-3).fit(&x, &labels).unwrap().model;
    let near = |at| [0.0, 1e-7, -1e-7].map(|by| [by, f64::from(at) / 7.0]);
    let rows = Vec::from_iter((0..30).flat_map(near));
    let alone = Vec::from_iter(rows.iter().map(|row| model.predict(&[*row]).unwrap()[0]));
    assert_eq!(alone, model.predict(&rows).unwrap());
    assert!(alone.chunks(3).all(|classes| classes[1] && !classes[2]));
}
