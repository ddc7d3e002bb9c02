use std::iter::repeat;

use mercer_pipeline::{Examples, KernelKind, Kind, Options, Pipeline, Predictions, Settings, Task};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{features, reloaded, train};

fn rows() -> impl Strategy<Value = Vec<[f64; 3]>> {
    vec([-50.0..50.0, 2.0..9000.0, -3.0..3.0], 6..16)
}

/// Every kind at every task, with and without those options that change what it saves.
fn settings() -> impl Strategy<Value = Settings> {
    use KernelKind::*;
    let mut all = Vec::new();
    for (&model, &task) in Kind::ALL.iter().flat_map(|kind| repeat(kind).zip(kind.tasks)) {
        for kernel in [
            None,
            Some(Linear),
            Some(Polynomial),
            Some(Rbf),
            Some(Laplace),
            Some(Matern),
            Some(Sigmoid),
        ] {
            let options = Options { kernel, ..Options::default() };
            let variants = [
                Options { nu: Some(0.5), ..options.clone() },
                Options { probability: true, ..options.clone() },
                Options { average: true, ..options.clone() },
                options,
            ];
            let settings =
                |options| Settings { task: Some(task), model, options, ..Settings::default() };
            all.extend(variants.map(settings).into_iter().filter(|each| each.check().is_ok()));
        }
    }
    select(all)
}

fn examples(rows: &[[f64; 3]], unit: f64) -> Examples {
    let labels = (0..rows.len()).map(|row| (unit * (row % 3) as f64).to_string());
    Examples::new(features(rows), labels.collect())
}

fn numbers(pipeline: &Pipeline, rows: &[[f64; 3]]) -> Vec<f64> {
    let rows = pipeline.encoder().encode(features(rows)).unwrap();
    match pipeline.predict(&rows).unwrap() {
        _ if pipeline.has_probabilities() => pipeline.probabilities(&rows).unwrap(),
        Predictions::Classes(_) => pipeline.scores(&rows).unwrap(),
        Predictions::Numbers(numbers) => numbers,
    }
}

proptest! {
    #[test]
    fn a_loaded_model_predicts_the_same_bits(rows in rows(), settings in settings()) {
        let saved = train(&settings, examples(&rows, 1.0));
        let loaded = reloaded(&saved);
        prop_assert_eq!(numbers(&saved, &rows), numbers(&loaded, &rows));
        prop_assert_eq!(saved.summary().0, loaded.summary().0);
    }

    #[test]
    fn the_units_of_features_and_target_do_not_matter(rows in rows(), unit in 1e-3..1e6f64) {
        let mut settings = Settings { task: Some(Task::Regress), ..Default::default() };
        settings.options.tolerance = Some(1e-9);
        let converted: Vec<_> = rows.iter().map(|&[a, b, c]| [a * unit, b + 273.0, c]).collect();
        let plain = numbers(&train(&settings, examples(&rows, 1.0)), &rows);
        let other = numbers(&train(&settings, examples(&converted, unit)), &converted);
        for (plain, other) in plain.iter().zip(other) {
            prop_assert!((plain - other / unit).abs() < 1e-4, "{plain} and {}", other / unit);
        }
    }
}
