//! Bad input to a search is an error that names the cause.

use mercer_svm::*;

const X: [[f64; 1]; 4] = [[0.0], [1.0], [2.0], [3.0]];
const LABELS: [u8; 4] = [0, 1, 0, 1];

#[test]
fn bad_settings_are_refused() {
    let svc = Svc::new(Rbf::new(1.0));
    let message = |svc: &Svc<_, _>, search| svc.tune(&search, &X, &LABELS).unwrap_err().to_string();
    assert!(message(&svc, Search::grid().folds(1)).contains("folds must be at least 2"));
    assert!(message(&svc, Search::grid().c([])).contains("at least one value of C"));
    assert!(message(&svc, Search::grid().c([1.0, f64::INFINITY])).contains("C in a search must"));
    assert!(message(&svc, Search::adaptive().gamma([f64::NAN])).contains("γ must"));
    assert!(message(&svc.nu(0.5), Search::adaptive()).contains("cannot go with ν"));
    let refused = Svr::new(Linear).tune(&Search::grid().epsilon([-1.0]), &X, &[0.0; 4]);
    assert!(refused.unwrap_err().to_string().contains("ε must"));
    let (y, weights) = ([f64::NAN, 0.0, f64::NAN, 1.0], [0.0, 1.0, 1.0, 1.0]);
    let refused = Svr::new(Linear).tune_weighted(&Search::grid(), &X, &y, &weights);
    assert!(refused.unwrap_err().to_string().contains("target of row 2"));
}

#[test]
fn bad_splits_and_features_are_refused() {
    let message = |features, train: &[usize], test: &[usize]| {
        let splits = [Split { train: train.to_vec(), test: test.to_vec() }];
        let validation = Validation { features, splits: &splits, weights: &[1.0, 1.0, 1.0, 0.0] };
        let refused = Svc::new(Linear).search(&Search::grid(), &validation, &LABELS, None);
        refused.unwrap_err().to_string()
    };
    let shared = Features::Shared((&X).into());
    assert_eq!(message(shared, &[0, 1], &[4]), "split 0 names a row past the last");
    assert!(message(shared, &[0, 1], &[1]).contains("names a row twice"));
    assert!(message(shared, &[0, 1], &[3]).contains("a row to test"));

    let made = |make| message(Features::PerSplit(make), &[0, 1], &[2]);
    assert!(made(&|_| Err("no such column".into())).ends_with("made: no such column"));
    assert!(made(&|_| Ok(Matrix::dense(vec![0.0; 3], 3, 1)?)).contains("3 rows but 4"));
    assert!(made(&|_| Ok(Matrix::dense(vec![f64::NAN; 4], 4, 1)?)).contains("NaN"));
}
