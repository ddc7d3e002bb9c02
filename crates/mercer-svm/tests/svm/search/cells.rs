//! Each cell's predictions are those of models fitted one by one.

use mercer_svm::*;

use super::{Folded, Seen, pick, small_grid, spy};
use crate::data::{Data, assert_close};

const TOLERANCE: f64 = 1e-7;
const UNEVEN: [f64; 5] = [1.0, 0.0, 2.5, 0.3, 1.0];

/// `predict` of each split's model, at its test rows that have weight.
fn cold<T>(
    validation: &Validation<'_>,
    predict: impl Fn(&Matrix, &[usize], &Matrix) -> Vec<T>,
) -> Vec<T> {
    let one = |(number, Split { train, test }): (usize, &Split)| {
        let all: Vec<usize> = (0..validation.weights.len()).collect();
        let x = match validation.features {
            Features::Shared(x) => x.select_rows(&all),
            Features::PerSplit(make) => make(number).unwrap(),
        };
        let mut test = test.clone();
        test.retain(|&row| validation.weights[row] > 0.0);
        predict(&x.view().select_rows(train), train, &x.view().select_rows(&test))
    };
    validation.splits.iter().enumerate().flat_map(one).collect()
}

/// With two classes the scores are compared, and with more the classes.
fn check_classes(svc: Svc<impl Kernel + Clone, u32>, validation: &Validation<'_>, labels: &[u32]) {
    let svc = svc.tolerance(TOLERANCE);
    let cells = spy(|score| svc.search(&small_grid(), validation, labels, Some(score)));
    assert!(cells.len() >= 4);
    for (trial, Seen(_, predicted, scores)) in cells {
        assert!(trial.is_full && trial.status.is_success(), "{trial:?}");
        let model = |x: &Matrix, train: &[usize]| {
            let (labels, weights) = (pick(labels, train), pick(validation.weights, train));
            svc.with(trial.setting).fit_weighted(x, &labels, &weights).unwrap().model
        };
        if labels.iter().all(|&label| label < 2) {
            let expected = cold(validation, |x, train, test| model(x, train).scores(test).unwrap());
            assert_close(&scores, &expected, 1e-3);
            assert!(predicted.iter().zip(scores).all(|(&class, f)| (class == 1) == (f > 0.0)));
        } else {
            let expected =
                cold(validation, |x, train, test| model(x, train).predict(test).unwrap());
            assert_eq!(predicted, expected, "{trial:?}");
        }
    }
}

#[test]
fn two_classes_get_the_scores_of_cold_fits_under_every_kernel() {
    let data = Data::new(1, 400, 5, 2, 1.0);
    let folded = Folded::new(data.dense(), &[1.0]);
    let validation = folded.validation();
    check_classes(Svc::new(Rbf::new(1.0)), &validation, &data.labels);
    check_classes(Svc::new(Linear), &validation, &data.labels);
    check_classes(Svc::new(Polynomial::new(2, 1.0, 1.0)), &validation, &data.labels);
    let sum = Sum(Linear, Product(Rbf::new(1.0), Scaled(2.0, Rbf::new(3.0))));
    let best = Svc::new(sum).tune(&small_grid().gamma([0.5]), &data.rows, &data.labels).unwrap();
    assert_eq!(best.fit.model.kernel().1, Product(Rbf::new(0.5), Scaled(2.0, Rbf::new(1.5))));
    check_classes(Svc::new(sum), &validation, &data.labels);
}

#[test]
fn a_path_that_shrinks_and_changes_precision_gets_the_scores_of_cold_fits() {
    let data = Data::new(9, 3300, 3, 2, 1.0);
    let folded = Folded::new(data.dense(), &[1.0]);
    let validation = Validation { splits: &folded.splits[..1], ..folded.validation() };
    let (svc, search) = (Svc::new(Rbf::new(1.0)), Search::grid().gamma([4.0]));
    let cells = spy(|score| svc.search(&search, &validation, &data.labels, Some(score)));
    for (trial, Seen(_, _, scores)) in cells {
        let expected = cold(&validation, |x, train, test| {
            let fit = svc.with(trial.setting).tolerance(1e-5).fit(x, &pick(&data.labels, train));
            fit.unwrap().model.scores(test).unwrap()
        });
        assert_eq!(trial.status, Status::Optimal);
        assert_close(&scores, &expected, 0.03);
    }
}

#[test]
fn weights_and_repeated_rows_count_as_in_cold_fits() {
    for classes in [2, 4] {
        let repeated: Vec<usize> = (0..300).map(|row| row % 230).collect();
        let data = Data::new(2, 230, 30, classes, 0.3).select(&repeated);
        let folded = Folded::new(data.sparse(3), &UNEVEN);
        let svc = Svc::new(Rbf::new(1.0)).balanced().class_weight(1, 3.0);
        check_classes(svc, &folded.validation(), &data.labels);
    }
}

#[test]
fn wide_rows_get_the_scores_of_cold_fits() {
    let data = Data::new(7, 450, 300, 2, 1.0);
    let folded = Folded::new(data.dense(), &UNEVEN);
    check_classes(Svc::new(Rbf::new(1.0)), &folded.validation(), &data.labels);
    check_classes(Svc::new(Polynomial::new(3, 1.0, 0.5)), &folded.validation(), &data.labels);
}

#[test]
fn each_split_may_have_its_own_features_and_leave_rows_out() {
    let data = Data::new(3, 300, 6, 3, 1.0);
    let make = |split: usize| {
        let mut data = data.clone().map(|value| value * (1 + split) as f64);
        data.rows.iter_mut().for_each(|row| row.truncate(4 + split));
        Ok(data.dense())
    };
    let in_time = |end| Split { train: (0..end).collect(), test: (end..end + 50).collect() };
    let (splits, weights) = ([100, 160, 250].map(in_time), vec![1.0; 300]);
    let validation =
        Validation { features: Features::PerSplit(&make), splits: &splits, weights: &weights };
    let svc = Svc::new(Rbf::new(1.0));
    check_classes(svc.clone(), &validation, &data.labels);
    check_classes(svc.limits(Limits { memory: 0, ..Limits::default() }), &validation, &data.labels);
}

#[test]
fn a_class_that_a_split_lacks_is_never_predicted_there() {
    let mut data = Data::new(4, 210, 4, 3, 1.0);
    data.labels.iter_mut().for_each(|label| *label += 2);
    data.labels[..3].copy_from_slice(&[0, 0, 1]);
    let folded = Folded::new(data.dense(), &[1.0]);
    check_classes(Svc::new(Rbf::new(1.0)).balanced(), &folded.validation(), &data.labels);
}

#[test]
fn a_split_with_one_class_predicts_that_class() {
    let (x, labels) = ([[0.0], [1.0], [2.0], [3.0]], ["a", "a", "b", "b"]);
    let (splits, weights) = (Split::of_folds(&[vec![0, 1], vec![2, 3]]), [1.0; 4]);
    let validation =
        Validation { features: Features::Shared((&x).into()), splits: &splits, weights: &weights };
    let cells =
        spy(|score| Svc::new(Linear).search(&small_grid(), &validation, &labels, Some(score)));
    assert!(cells.iter().all(|(_, seen)| seen.1 == ["b", "b", "a", "a"]));
}

#[test]
fn a_class_score_is_its_votes_and_rises_with_its_margins() {
    let data = Data::new(5, 120, 4, 3, 1.0);
    let folded = Folded::new(data.dense(), &[1.0]);
    let validation = folded.validation();
    let (svc, search) = (Svc::new(Linear).tolerance(TOLERANCE), Search::grid().c([1.0]));
    let cells = spy(|score| svc.search(&search, &validation, &data.labels, Some(score)));
    let pairs = cold(&validation, |x, train, test| {
        svc.fit(x, &pick(&data.labels, train)).unwrap().model.scores(test).unwrap()
    });
    let score = |[f, g]: [f64; 2]| {
        f64::from(f > 0.0) + f64::from(g > 0.0) + (f + g) / (3.0 + 3.0 * (f + g).abs())
    };
    let expected = pairs.chunks(3).flat_map(|f| [[-f[0], -f[1]], [f[0], -f[2]], [f[1], f[2]]]);
    assert_close(&cells[0].1.2, &expected.map(score).collect::<Vec<_>>(), 1e-4);
}

#[test]
fn a_regression_gets_the_predictions_of_cold_fits() {
    let data = Data::new(6, 420, 3, 2, 1.0);
    let folded = Folded::new(data.dense(), &UNEVEN);
    let validation = folded.validation();
    let (svr, search) =
        (Svr::new(Rbf::new(1.0)).tolerance(TOLERANCE), small_grid().epsilon([0.0, 0.2]));
    let cells = spy(|score| svr.search(&search, &validation, &data.targets, Some(score)));
    assert_eq!(cells.len(), 16);
    for (trial, Seen(_, predicted, _)) in cells {
        let expected = cold(&validation, |x, train, test| {
            let (targets, weights) = (pick(&data.targets, train), pick(&folded.weights, train));
            let fit = svr.with(trial.setting).fit_weighted(x, &targets, &weights).unwrap();
            fit.model.scores(test).unwrap()
        });
        assert_close(&predicted, &expected, 1e-3);
    }
}

#[test]
fn a_precomputed_kernel_scores_as_the_kernel_does() {
    let data = Data::new(8, 90, 4, 3, 1.0);
    let (x, kernel) = (data.dense(), Rbf::new(0.7));
    let gram = Matrix::from_fn(90, 90, |i, j| kernel.value(x.view().row(i), x.view().row(j)));
    let search = small_grid().gamma([0.7]);
    let scores = |kernel: StandardKernel, x| {
        let tuned = Svc::new(kernel).tolerance(TOLERANCE).tune(&search, x, &data.labels).unwrap();
        tuned.trials.all.iter().map(|trial| trial.score).collect::<Vec<_>>()
    };
    assert_eq!(scores(Precomputed.into(), &gram), scores(kernel.into(), &x));
}
