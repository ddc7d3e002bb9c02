use mercer_pipeline::{Evaluation, Examples, Kind, Metric, Settings};
use serde_json::json;

use crate::{features, train};

fn examples(rows: &[(f64, &str)]) -> Examples {
    let points: Vec<_> = rows.iter().map(|row| [row.0]).collect();
    Examples::new(features(&points), rows.iter().map(|row| row.1).collect())
}

#[test]
fn folds_with_other_classes_and_scalings_add_up_by_name() {
    let all = [(0.0, "a"), (1.0, "a"), (10.0, "b"), (11.0, "b"), (20.0, "c"), (21.0, "c")];
    let whole = train(&Settings::default(), examples(&all));
    let without_a = train(&Settings::default(), examples(&all[2..]));
    let mut evaluation = Evaluation::new(whole.encoder(), 6);
    for (pipeline, rows) in [(&whole, &all[..3]), (&without_a, &all[3..])] {
        let rows = pipeline.encoder().encode_examples(examples(rows)).unwrap();
        evaluation.append(pipeline, &rows).unwrap();
    }
    let summary = evaluation.summary().0;
    assert_eq!(summary["confusion_matrix"], json!([[2, 0, 0], [0, 2, 0], [0, 0, 2]]));
    assert_eq!(summary["per_class"][0]["auc"], 1.0);
}

#[test]
fn folds_of_a_regression_add_up_in_the_targets_own_units() {
    let all = [(0.0, "0.5"), (1.0, "1.5"), (2.0, "200.5"), (3.0, "300.5")];
    let folds = [&all[..2], &all[2..]].map(|rows| {
        let pipeline = train(&Settings::default(), examples(rows));
        (pipeline.encoder().encode_examples(examples(&all)).unwrap(), pipeline)
    });
    let (mut together, mut apart) = (Evaluation::new(folds[0].1.encoder(), 8), 0.0);
    for (rows, pipeline) in &folds {
        together.append(pipeline, rows).unwrap();
        apart += pipeline.evaluate(rows).unwrap().score(Metric::Mae).unwrap() / 2.0;
    }
    assert!(apart > 50.0 && (together.score(Metric::Mae).unwrap() - apart).abs() < 1e-9);
}

#[test]
fn many_classes_give_their_commonest_mistakes_and_the_auc_of_a_sample() {
    let names: Vec<_> = (0..600).map(|class| format!("c{class}")).collect();
    let rows = |count: usize| {
        let row = |row: usize| ((row % 600) as f64, names[row % 600].as_str());
        examples(&(0..count).map(row).collect::<Vec<_>>())
    };
    let linear = Settings { model: Kind::named("linear").unwrap(), ..Default::default() };
    let pipeline = train(&linear, rows(1200));
    let evaluate = |count| {
        pipeline.evaluate(&pipeline.encoder().encode_examples(rows(count)).unwrap()).unwrap()
    };
    let (exact, sampled) = (evaluate(600), evaluate(30_000));
    let summary = sampled.summary().0;
    assert!(summary["auc_rows"].as_u64().unwrap().abs_diff((1 << 24) / 600) < 10, "{summary:?}");
    assert!(summary["commonest_mistakes"][0][2] == 50 && !summary.contains_key("confusion_matrix"));
    assert!(!exact.summary().0.contains_key("auc_rows"));
    assert!((exact.score(Metric::Auc).unwrap() - sampled.score(Metric::Auc).unwrap()).abs() < 1e-3);
}
