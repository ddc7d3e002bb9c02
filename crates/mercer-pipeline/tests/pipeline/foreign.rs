//! Other programs list their classes in the order that training met them.

use mercer_pipeline::{Encoded, Pipeline, Predictions};

use crate::features;

fn open(text: &str) -> (Pipeline, Encoded<'static>) {
    let pipeline = Pipeline::read_from(text.as_bytes()).unwrap();
    let row = pipeline.encoder().encode(features(&[[1.0]])).unwrap();
    (pipeline, row)
}

fn libsvm(kind: &str, fields: &str) -> String {
    format!("svm_type {kind}\nkernel_type linear\n{fields}")
}

/// Scores are 1 for 30 over 10, 2 for 30 over 20, and −3 for 10 over 20.
const THREE: &str = "nr_class 3\ntotal_sv 1\nrho 0 0 3\nlabel 30 10 20\nnr_sv 1 0 0\nSV\n1 2 1:1\n";

#[test]
fn the_pairs_of_libsvm_are_sorted_and_positive_for_the_later_class() {
    let (pipeline, row) = open(&libsvm("c_svc", THREE));
    assert_eq!(pipeline.classes(), ["10", "20", "30"]);
    assert_eq!(pipeline.scores(&row).unwrap(), [3.0, 1.0, 2.0]);
    assert_eq!(pipeline.predict(&row).unwrap(), Predictions::Classes(vec!["30"]));
    assert!(pipeline.write_to(Vec::new()).is_err());
}

#[test]
fn its_probabilities_are_sorted_and_outrank_its_vote() {
    let curves = "probA -1 -1 -1\nprobB 0 5 0\nnr_sv";
    let (pipeline, row) = open(&libsvm("c_svc", &THREE.replace("nr_sv", curves)));
    assert_eq!(pipeline.predict(&row).unwrap(), Predictions::Classes(vec!["20"]));
    let probabilities = pipeline.probabilities(&row).unwrap();
    assert!(probabilities[1] > 0.8, "{probabilities:?}");
}

#[test]
fn its_regression_and_one_class_keep_their_signs() {
    let fields = "nr_class 2\ntotal_sv 1\nrho 0.5\nSV\n2 1:1\n";
    let (pipeline, row) = open(&libsvm("nu_svr", fields));
    assert_eq!(pipeline.predict(&row).unwrap(), Predictions::Numbers(vec![1.5]));
    let (pipeline, row) = open(&libsvm("one_class", fields));
    assert_eq!(pipeline.predict(&row).unwrap(), Predictions::Classes(vec!["1"]));
    assert_eq!(pipeline.scores(&row).unwrap(), [1.5]);
}

#[test]
fn the_scores_and_probabilities_of_liblinear_are_sorted() {
    let (pipeline, row) =
        open("solver_type L2R_LR\nnr_class 3\nlabel 30 10 20\nnr_feature 1\nbias -1\nw\n1 -1 0\n");
    assert_eq!(pipeline.scores(&row).unwrap(), [-1.0, 0.0, 1.0]);
    let (predictions, probabilities) = pipeline.predict_with_probabilities(&row).unwrap();
    assert_eq!(predictions, Predictions::Classes(vec!["30"]));
    assert!(probabilities.is_sorted() && (probabilities[1] - 1.0 / 3.0).abs() < 1e-12);
}

#[test]
fn a_repeated_label_is_refused() {
    let text = libsvm("c_svc", &THREE.replace("30 10 20", "30 10 30"));
    assert!(Pipeline::read_from(text.as_bytes()).is_err());
}
