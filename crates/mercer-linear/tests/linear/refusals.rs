use mercer_linear::*;
use serde_json::json;

const X: [[f64; 2]; 3] = [[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]];
const LABELS: [i32; 3] = [1, 1, -1];

fn hinge() -> Classifier<i32> {
    Classifier::new(Loss::Hinge)
}

#[test]
fn settings_that_make_no_sense_are_errors() {
    let refuses = |settings: Classifier<i32>| settings.fit(&X, &LABELS).unwrap_err();
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let constant = hinge().intercept(Intercept::Penalised(bad));
        let weighted = hinge().class_weight(1, bad);
        for settings in [hinge().c(bad), hinge().tolerance(bad), constant, weighted] {
            assert!(matches!(refuses(settings), Error::Input(InputError::Setting { .. })));
        }
        assert!(OneClass::new(bad).fit(&X).is_err());
    }
    let joint = Classifier::new(Loss::CrammerSinger);
    for settings in [
        hinge().penalty(Penalty::L1),
        hinge().method(Method::Dual).intercept(Intercept::Free),
        joint.clone().method(Method::Newton),
        joint.intercept(Intercept::Free),
    ] {
        assert!(matches!(refuses(settings), Error::Combination { .. }));
    }
    assert_eq!(refuses(hinge().class_weight(7, 2.0)), InputError::UnknownClass.into());
    let other = hinge().fit(&X, &[1, 2, 3]).unwrap().model;
    assert_eq!(refuses(hinge().start_from(other)), Error::OtherClasses);
}

#[test]
fn bad_data_is_an_error_that_says_where() {
    let error = |x: &[[f64; 1]], labels: &[i32], weights: &[f64]| {
        let Err(Error::Input(error)) = hinge().fit_weighted(x, labels, weights) else { panic!() };
        error
    };
    let (x, nan, ones) = ([[1.0], [2.0]], [[1.0], [f64::NAN]], [1.0; 2]);
    assert_eq!(error(&[], &[], &[]), InputError::NoRows);
    assert_eq!(error(&x, &[0, 1], &[0.0; 2]), InputError::NoWeight);
    assert_eq!(error(&x, &[0, 1], &[0.0, 1.0]), InputError::OneClass);
    assert_eq!(error(&x, &[0, 1], &[1.0, -1.0]), InputError::Weight { row: 1, value: -1.0 });
    assert_eq!(error(&x, &[0], &ones), InputError::Count { what: "labels", rows: 2, found: 1 });
    assert_eq!(error(&nan, &[0, 1], &ones), InputError::Feature { row: 1, column: 0 });
    assert_eq!(hinge().fit(&[[1.0], [1e200]], &[0, 1]).err(), Some(Error::Overflow));
    let each_its_own = error(&[[1.0]; 30], &Vec::from_iter(0..30), &[1.0; 30]);
    assert!(matches!(each_its_own, InputError::TooManyClasses { .. }));

    let regress = |y: [f64; 2]| Regressor::new(RegressionLoss::Squared).fit(&x, &y).unwrap_err();
    assert_eq!(regress([0.0, f64::NAN]), InputError::Target { row: 1 }.into());
    assert_eq!(regress([0.0, 1e300]), Error::Overflow);
}

#[test]
fn a_model_refuses_data_that_is_not_its_own() {
    let model = hinge().fit(&X, &LABELS).unwrap().model;
    assert_eq!(model.predict(&[[1.0]]), Err(InputError::Width { expected: 2, found: 1 }.into()));
    let not_finite = InputError::Feature { row: 0, column: 1 };
    assert_eq!(model.predict(&[1.0, f64::NAN]), Err(not_finite.into()));
    assert_eq!(model.predict(&[[0.0]; 0]), Ok(Vec::new()), "an empty batch has any width");
    assert!(model.probabilities(&X).is_err());
    assert_eq!(model.certify(&X[1..], &LABELS[1..]), Err(Error::NotTrainingData));
    assert!(model.certify(&X, &[-1, -1, 1]).unwrap().relative_gap() > 0.1);
}

#[test]
fn a_damaged_model_is_refused_or_fails_its_certificate() {
    let saved = serde_json::to_value(hinge().fit(&X, &LABELS).unwrap().model).unwrap();
    let with = |place: &str, value| {
        let mut changed = saved.clone();
        *changed.pointer_mut(place).unwrap() = value;
        serde_json::from_value::<ClassifierModel<i32>>(changed)
    };
    assert!(with("/classes", json!([1, 2, 3])).is_err());
    assert!(with("/task/objective/c", json!(-1.0)).is_err());
    assert!(with("/trained/functions/weights", json!([1.0])).is_err());
    assert!(with("/trained/functions/columns", json!([1, 0])).is_err());
    assert!(with("/trained/multipliers", json!([[[3, 1.0]]])).is_err());
    let gap = |model: ClassifierModel<i32>| model.certify(&X, &LABELS).unwrap().relative_gap();
    assert!(gap(with("/classes", json!([-1, 1])).unwrap()) <= 1e-4);
    assert!(gap(with("/trained/functions/weights/0", json!(2.0)).unwrap()) > 0.1);
    assert!(gap(with("/trained/multipliers", json!([[[0, 5.0]]])).unwrap()) > 0.1);
}

#[test]
fn a_row_of_weight_zero_needs_no_target() {
    let squared = Regressor::new(RegressionLoss::Squared);
    let weighted = squared.fit_weighted(&X, &[1.0, 2.0, f64::NAN], &[1.0, 1.0, 0.0]).unwrap();
    assert_eq!(weighted.model, squared.fit(&X[..2], &[1.0, 2.0]).unwrap().model);
}

#[test]
fn a_value_that_is_not_finite_is_found_in_a_column_that_has_no_weight() {
    let functions = Functions::new(vec![0, 2], vec![1.0, 2.0, 3.0, 4.0], vec![0.5, 0.0]).unwrap();
    assert_eq!(functions.scores(&[[1.0, 9.0, 2.0, 9.0]]), Ok(vec![7.5, 10.0]));
    for bad in [f64::NAN, f64::INFINITY] {
        let (values, expected) =
            ([1.0, bad], Err(InputError::Feature { row: 0, column: 1 }.into()));
        assert_eq!(functions.scores(&[values]), expected);
        let sparse = MatrixView::sparse(&[0, 2], &[0, 1], &values, 3).unwrap();
        assert_eq!(functions.scores(sparse), expected);
    }
}
