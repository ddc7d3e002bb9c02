//! Models that earlier versions wrote must keep opening. Add files here; never rewrite one.

use mercer_pipeline::{Pipeline, Predictions};

use crate::features;

/// `mercer train -c 100 -g 20`, on `cat 1:3`, `cat 1:4`, `dog 1:20`, `dog 1:30`, `pony 1:200` and `pony 1:250`.
#[test]
fn a_classifier_of_version_1_still_predicts() {
    let pipeline = Pipeline::read_from(&include_bytes!("files/svc-1.mercer")[..]).unwrap();
    let rows = pipeline.encoder().encode(features(&[[2.0], [28.0], [220.0]])).unwrap();
    assert_eq!(pipeline.predict(&rows).unwrap(), Predictions::Classes(vec!["cat", "dog", "pony"]));
}

/// `mercer train --kernel linear -c 100 --epsilon 0`, on four points of y = 10x + 0.5.
#[test]
fn a_regression_of_version_1_still_predicts() {
    let pipeline = Pipeline::read_from(&include_bytes!("files/svr-1.mercer")[..]).unwrap();
    let rows = pipeline.encoder().encode(features(&[[7.0]])).unwrap();
    let predictions = pipeline.predict(&rows).unwrap();
    assert!(matches!(&predictions, Predictions::Numbers(y) if (y[0] - 70.5).abs() < 0.1));
}
