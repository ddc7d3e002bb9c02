//! Bad input is an error that names its cause.

use mercer_svm::*;
use serde_json::json;

const X: [[f64; 1]; 3] = [[0.0], [1.0], [2.0]];

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn bad_settings_are_refused() {
    let svc = || Svc::new(Rbf::new(1.0));
    for bad in [0.0, -1.0, f64::NAN] {
        assert_refused(svc().c(bad).fit(&X, &[0, 1, 1]), "C must");
        assert_refused(svc().tolerance(bad).fit(&X, &[0, 1, 1]), "the tolerance must");
        assert_refused(svc().class_weight(1, bad).fit(&X, &[0, 1, 1]), "a class weight must");
        assert_refused(Svc::new(Rbf::new(bad)).fit(&X, &[0, 1, 1]), "γ must");
    }
    assert_refused(svc().class_weight(7, 1.0).fit(&X, &[0, 1, 1]), "no row has");
    assert_refused(Svr::new(Linear).epsilon(-0.1).fit(&X, &[0.0; 3]), "ε must");
    assert_refused(Svr::new(Linear).c(f64::NAN).fit(&X, &[0.0; 3]), "C must");
}

#[test]
fn bad_data_is_refused() {
    let svc = Svc::new(Linear);
    assert_refused(svc.fit(&[[0.0], [f64::NAN]], &[0.0, 1.0]), "row 1, column 0");
    assert_refused(svc.fit(&X, &[0.0, f64::NAN, 1.0]), "label of row 1");
    assert_refused(svc.fit(&X, &[0.0, 1.0]), "3 rows but 2 labels");
    assert_refused(svc.fit(&[vec![0.0], vec![]], &[0.0, 1.0]), "row 1");
    assert_refused(svc.fit(&X, &[1.0; 3]), "two classes");
    assert_refused(svc.fit(&X[..0], &[]), "no rows");
    assert_refused(svc.fit_weighted(&X, &[0.0, 1.0, 1.0], &[0.0; 3]), "weight 0");
    assert_refused(svc.fit_weighted(&X, &[0.0, 1.0, 1.0], &[1.0, -1.0, 1.0]), "weight of row 1");
    assert_refused(Svr::new(Linear).fit(&X, &[0.0, 1.0, f64::INFINITY]), "target of row 2");
    assert_refused(Svc::new(Precomputed).fit(&X, &[0, 1, 1]), "a column for each of the 3");
    assert_refused(Svc::new(Precomputed).fit(&[[1.0, 0.5], [0.2, 1.0]], &[0, 1]), "symmetric");
    let labels: Vec<u32> = (0..500).collect();
    assert_refused(Svc::new(Linear).fit(&vec![[1.0]; 500], &labels), "use regression");
}

#[test]
fn a_model_refuses_data_that_is_not_its_own() {
    let model = Svc::new(Linear).fit(&X, &[0, 1, 1]).unwrap().model;
    assert_refused(model.predict(&[[1.0, 2.0]]), "trained on 1 columns");
    assert_refused(model.predict(&[[f64::INFINITY]]), "row 0, column 0");
    assert_refused(model.certify(&[[0.5], [1.0], [2.0]], &[0, 1, 1]), "not the rows");
    assert_refused(model.certify(&X, &[1, 0, 0]), "not the rows");
}

#[test]
fn a_serialised_model_whose_parts_do_not_fit_is_refused() {
    let whole = serde_json::to_value(Svc::new(Linear).fit(&X, &[0, 1, 2]).unwrap().model).unwrap();
    let load = serde_json::from_value::<SvcModel<Linear, u32>>;
    assert!(load(whole.clone()).is_ok());
    for (part, value) in [
        ("/costs", json!([1.0])),
        ("/machines/biases", json!([])),
        ("/machines/support/0", json!(3)),
        ("/machines/functions/expansions/0/centres/1", json!(3)),
        ("/machines/functions/centres/rows", json!(4)),
    ] {
        let mut changed = whole.clone();
        *changed.pointer_mut(part).unwrap() = value;
        assert!(load(changed).is_err(), "{part}");
    }
}
