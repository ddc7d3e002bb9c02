//! Models that earlier versions wrote must keep opening. `files/make.sh` says how each was made.
//! Add files there; never rewrite one.

use mercer_linalg::Matrix;
use mercer_pipeline::{Features, Origin, Pipeline, Predictions};
use mercer_table::{Schema, Table};

use crate::features;

fn load(name: &str) -> Pipeline {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pipeline/files");
    Pipeline::load(format!("{folder}/{name}.mercer")).unwrap()
}

fn predict(pipeline: &Pipeline) -> Predictions<'_> {
    let rows = pipeline.encoder().encode(features(&[[2.0], [28.0], [220.0]])).unwrap();
    pipeline.predict(&rows).unwrap()
}

#[test]
fn classifiers_of_every_version_still_predict() {
    for (name, expected, has_probabilities) in [
        ("svc-1", ["cat", "dog", "pony"], false),
        ("svc-nu-probability-1", ["cat", "dog", "pony"], true),
        ("svc-linear-hard-1", ["cat", "dog", "pony"], false),
        ("svc-poly-weighted-1", ["cat", "dog", "pony"], false),
        ("svc-weighted-probability-1", ["cat", "dog", "pony"], true),
        ("rule-1", ["cat", "cat", "cat"], true),
        ("svc-sigmoid-1", ["cat", "dog", "dog"], false),
        ("svc-held-out-1", ["cat", "dog", "pony"], false),
        ("svc-array-1", ["cat", "dog", "pony"], false),
        ("one-class-1", ["-1", "1", "-1"], false),
        ("linear-classes-1", ["cat", "dog", "dog"], true),
        ("linear-l1-1", ["cat", "dog", "dog"], false),
        ("linear-crammer-singer-1", ["cat", "dog", "pony"], false),
        ("linear-one-class-1", ["-1", "1", "1"], false),
        ("perceptron-primal-1", ["cat", "dog", "dog"], false),
        ("perceptron-averaged-1", ["cat", "dog", "dog"], false),
        ("perceptron-dual-1", ["cat", "dog", "pony"], false),
        ("mlp-1", ["cat", "dog", "pony"], true),
        ("mlp-2", ["cat", "dog", "pony"], true),
        ("layers-1", ["cat", "dog", "pony"], true),
        ("nystrom-1", ["cat", "dog", "pony"], true),
        ("auto-1", ["cat", "dog", "pony"], true),
    ] {
        let pipeline = load(name);
        assert_eq!(predict(&pipeline), Predictions::Classes(expected.into()), "{name}");
        assert_eq!(pipeline.has_probabilities(), has_probabilities, "{name}");
    }
}

/// They learnt y = 10x + 0.5. A network does not reach beyond the rows that it learnt from.
#[test]
fn regressions_of_version_1_still_predict() {
    let exact = ["svr-1", "svr-nu-1", "linear-numbers-1"].map(|name| (name, 1, 280.5, 0.5));
    let rough = [("mlp-numbers-1", 0, 20.5, 3.0), ("auto-numbers-1", 2, 2200.5, 10.0)];
    for (name, row, expected, slack) in exact.into_iter().chain(rough) {
        let Predictions::Numbers(y) = predict(&load(name)) else { panic!("{name} classifies") };
        assert!((y[row] - expected).abs() < slack, "{name}: {y:?}");
    }
}

#[test]
fn sparse_and_precomputed_models_of_version_1_still_predict() {
    for (name, columns, values) in
        [("svc-sparse-1", [1, 1], [3.0, 28.0]), ("svc-precomputed-1", [1, 2], [0.9, 0.9])]
    {
        let matrix = Matrix::sparse(vec![0, 1, 2], columns.into(), values.into(), 3).unwrap();
        let (pipeline, origin) = (load(name), Origin::Indexed { has_index_zero: false });
        let rows = pipeline.encoder().encode(Features::Matrix(matrix, origin));
        let found = pipeline.predict(&rows.unwrap()).unwrap();
        assert_eq!(found, Predictions::Classes(vec!["cat", "dog"]), "{name}");
    }
}

#[test]
fn a_tables_model_of_version_1_still_reads_its_columns() {
    let pipeline = load("table-1");
    let rows = [["Short", "01/02/2020", "4 kg"], ["?", "01/02/2016", "25.5 kg"]];
    let (table, encoder) =
        (Table::from_rows(["coat", "born", "mass"], rows).unwrap(), pipeline.encoder());
    let mut schema = Schema::new(encoder.columns().unwrap(), &table, &Default::default()).unwrap();
    let features = encoder.encode(schema.features(&table).unwrap().into()).unwrap();
    assert_eq!(pipeline.predict(&features).unwrap(), Predictions::Classes(vec!["cat", "dog"]));
}
