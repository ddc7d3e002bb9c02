//! Prints the page for a model of two rings, with cross-validated scores.
//!
//! `cargo run --release -p mercer-report --example page > rings.html`

use mercer_linalg::Matrix;
use mercer_pipeline::{Examples, Features, Settings, TrainingSet};
use mercer_report::{Report, Rows};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let point = |row: usize| {
        let (angle, radius) = (row as f64, (1 + row % 2) as f64 + 0.55 * (0.37 * row as f64).sin());
        [radius * angle.cos(), radius * angle.sin()]
    };
    let features = Features::array(Matrix::dense((0..200).flat_map(point).collect(), 200, 2)?);
    let labels = ["inner", "outer"].repeat(100).into_iter().collect();
    let training_set = TrainingSet::new(&Settings::default(), Examples::new(features, labels))?;

    let folds = training_set.cross_validate(5, &Default::default())?;
    let plan = training_set.into_plan()?;
    let pipeline = plan.fit(Default::default(), None)?;
    let report = Report::new("Two rings", &pipeline).trained_on(plan.examples());
    let report = report.scored(Rows::CrossValidated { folds: 5 }, &folds.evaluation, None);
    println!("{}", report.html()?);
    Ok(())
}
