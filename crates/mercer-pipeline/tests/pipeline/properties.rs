use mercer_pipeline::{Examples, KernelKind, Pipeline, Predictions, Settings, Task};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{features, train};

fn rows() -> impl Strategy<Value = Vec<[f64; 3]>> {
    vec([-50.0..50.0, 2.0..9000.0, -3.0..3.0], 6..16)
}

fn examples(rows: &[[f64; 3]], unit: f64) -> Examples {
    let labels = (0..rows.len()).map(|row| (unit * (row % 3) as f64).to_string());
    Examples::new(features(rows), labels.collect())
}

fn numbers(pipeline: &Pipeline, rows: &[[f64; 3]]) -> Vec<f64> {
    let rows = pipeline.encoder().encode(features(rows)).unwrap();
    match pipeline.predict(&rows).unwrap() {
        Predictions::Classes(_) => pipeline.scores(&rows).unwrap(),
        Predictions::Numbers(numbers) => numbers,
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_loaded_model_predicts_the_same_bits(
        rows in rows(),
        task in select(&[Task::Classify, Task::Regress]),
        kernel in select(&[KernelKind::Linear, KernelKind::Polynomial, KernelKind::Rbf, KernelKind::Sigmoid]),
    ) {
        let mut settings = Settings { task: Some(task), ..Default::default() };
        settings.svm.kernel = kernel;
        let (saved, mut file) = (train(&settings, examples(&rows, 1.0)), Vec::new());
        saved.write_to(&mut file).unwrap();
        let loaded = Pipeline::read_from(&file[..]).unwrap();
        prop_assert_eq!(numbers(&saved, &rows), numbers(&loaded, &rows));
    }

    #[test]
    fn the_units_of_features_and_target_do_not_matter(rows in rows(), unit in 1e-3..1e6f64) {
        let mut settings = Settings { task: Some(Task::Regress), ..Default::default() };
        settings.svm.tolerance = 1e-9;
        let converted: Vec<_> = rows.iter().map(|&[a, b, c]| [a * unit, b + 273.0, c]).collect();
        let plain = numbers(&train(&settings, examples(&rows, 1.0)), &rows);
        let other = numbers(&train(&settings, examples(&converted, unit)), &converted);
        for (plain, other) in plain.iter().zip(other) {
            prop_assert!((plain - other / unit).abs() < 1e-4, "{plain} and {}", other / unit);
        }
    }
}
