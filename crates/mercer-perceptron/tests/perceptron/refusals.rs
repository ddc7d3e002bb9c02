use mercer_perceptron::*;
use serde_json::{Value, json};

use crate::TEXTBOOK;

#[test]
fn bad_settings_and_data_are_errors_in_both_forms() {
    let both = |rate, x: &[[f64; 1]], labels: &[f64]| {
        let error = Perceptron::primal().rate(rate).fit(x, labels).unwrap_err();
        let dual = Perceptron::dual(Linear).rate(rate).fit(x, labels).unwrap_err();
        assert_eq!(error.to_string(), dual.to_string());
        let Error::Input(error) = error else { panic!("{error}") };
        error
    };
    let (x, labels) = ([[1.0], [2.0]], [0.0, 1.0]);
    for rate in [0.0, -1.0, 1.5, f64::NAN] {
        assert!(matches!(both(rate, &x, &labels), InputError::Setting { .. }));
    }
    assert_eq!(both(1.0, &[], &[]), InputError::NoRows);
    assert_eq!(both(1.0, &x, &[0.0]), InputError::Count { what: "labels", rows: 2, found: 1 });
    assert_eq!(both(1.0, &x, &[0.0, 0.0]), InputError::OneClass);
    assert!(matches!(both(1.0, &x, &[0.0, f64::NAN]), InputError::Label(_)));
    assert_eq!(both(1.0, &[[1.0], [f64::NAN]], &labels), InputError::Feature { row: 1, column: 0 });
    let own: Vec<f64> = (0..30).map(f64::from).collect();
    assert!(matches!(both(1.0, &[[0.0]; 30], &own), InputError::TooManyClasses { .. }));
    let error = Perceptron::primal().fit_rows(&x, &labels, &[0, 2]).unwrap_err();
    assert_eq!(error, Error::NoSuchRow(2));
    assert!(Perceptron::dual(Rbf::new(-1.0)).fit(&x, &labels).is_err());
}

#[test]
fn overflow_is_an_error_that_suggests_scaling() {
    let (x, labels) = ([[1e160], [-1e160]], [0, 1]);
    assert_eq!(Perceptron::primal().fit(&x, &labels).err(), Some(Error::Overflow));
    let error = Perceptron::dual(Polynomial::new(400, 1.0, 0.0)).fit(&[[9.0], [-8.0]], &labels);
    assert!(error.unwrap_err().to_string().contains("scale the features"));
    let model = Perceptron::primal().fit(&[[9.0], [-9.0]], &labels).unwrap().model;
    assert_eq!(model.predict(&[[1e308]]), Err(Error::Overflow));
}

#[test]
fn a_refused_batch_changes_nothing() {
    let (x, labels) = TEXTBOOK;
    let mut learner = Perceptron::primal().online(&[1, -1]).unwrap();
    assert_eq!(learner.model().scores(&x), Ok(vec![0.0; 3]));
    learner.learn(&x, &labels).unwrap();
    let before = learner.model().scores(&x);
    assert_eq!(learner.learn(&x, &[-1, 1, 7]), Err(Error::UnknownLabel { row: 2 }));
    let width = InputError::Width { expected: 2, found: 1 };
    assert_eq!(learner.learn(&[[1.0]], &[-1]), Err(width.into()));
    assert!(learner.learn(&[[3.0, 3.0], [f64::INFINITY, 0.0]], &[-1, 1]).is_err());
    assert_eq!(learner.model().scores(&x), before);
}

#[test]
fn other_rows_do_not_certify_a_dual_model() {
    let (mut x, labels) = TEXTBOOK;
    let model = Perceptron::dual(Linear).fit(&x, &labels).unwrap().model;
    x[2][0] = 0.5;
    assert_eq!(model.certify(&x, &labels), Err(Error::NotTrainingData));
}

#[test]
fn a_model_whose_parts_do_not_fit_is_not_read() {
    fn refuses<M: serde::de::DeserializeOwned>(model: &Value, changes: &[(&str, Value)]) {
        assert!(M::deserialize(model).is_ok());
        for (pointer, value) in changes {
            let mut changed = model.clone();
            *changed.pointer_mut(pointer).unwrap() = value.clone();
            assert!(M::deserialize(&changed).is_err(), "{pointer}");
        }
    }
    let x = MatrixView::sparse(&[0, 1, 2], &[3, 90_000], &[1.0, 1.0], 90_001).unwrap();
    refuses::<PrimalModel<i32>>(
        &json!(Perceptron::primal().fit(x, &[0, 1]).unwrap().model),
        &[
            ("/classes", json!([])),
            ("/classes", json!([0, 1, 2])),
            ("/banks", json!([])),
            ("/banks/0/weights", json!([1.0])),
            ("/banks/0/biases", json!([])),
            ("/slots/near", json!(u64::MAX)),
            ("/slots/far/3", json!(1)),
        ],
    );
    refuses::<DualModel<Linear, i32>>(
        &json!(Perceptron::dual(Linear).fit(x, &[0, 1]).unwrap().model),
        &[
            ("/biases", json!([])),
            ("/support", json!([0, 2])),
            ("/functions/expansions/0/centres", json!([0, 5])),
        ],
    );
}
