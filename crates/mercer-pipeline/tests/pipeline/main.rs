//! The pipeline, as a caller sees it.

mod evaluation;
mod foreign;
mod old_files;
mod properties;
mod unscaled;

use mercer_linalg::Matrix;
use mercer_pipeline::{
    Error, Examples, Features, Holdout, KernelKind, Metric, Pipeline, Plan, Scaling, Settings,
};

fn features<const COLS: usize>(rows: &[[f64; COLS]]) -> Features {
    Features::array(Matrix::dense(rows.concat(), rows.len(), COLS).unwrap())
}

fn reloaded(pipeline: &Pipeline) -> Pipeline {
    let mut file = Vec::new();
    pipeline.write_to(&mut file).unwrap();
    Pipeline::read_from(&file[..]).unwrap()
}

fn train(settings: &Settings, examples: Examples) -> Pipeline {
    Plan::new(settings, examples).unwrap().fit(Default::default(), None).unwrap()
}

#[test]
fn held_out_rows_touch_neither_the_scaling_nor_the_model() {
    let rows: Vec<_> = (0..40).map(|row| [f64::from(row * row), f64::from(row % 2)]).collect();
    let labels = || ["a", "b"].repeat(20).into_iter().collect();
    let settings =
        Settings { holdout: Some(Holdout { fraction: 0.25, seed: 3 }), ..Default::default() };
    let first = train(&settings, Examples::new(features(&rows), labels()));

    let mut changed = rows.clone();
    let held_out = &first.training().unwrap().held_out;
    held_out.iter().for_each(|&row| changed[row] = [1e9, -5.0]);
    let second = train(&settings, Examples::new(features(&changed), labels()));
    assert_eq!(first.encoder().scaler(), second.encoder().scaler());
    let support = |pipeline: &Pipeline| pipeline.decisions().next().unwrap().expansion.unwrap().0;
    assert_eq!(support(&first), support(&second));
    assert!(support(&first).iter().all(|row| !held_out.contains(row)));
}

#[test]
fn a_precomputed_array_can_hold_rows_out() {
    let points = [-4.0f64, -3.0, -2.5, -2.0, 2.0, 2.5, 3.0, 4.0];
    let kernel = points.map(|x| points.map(|z| x * z));
    let mut settings =
        Settings { holdout: Some(Holdout { fraction: 0.25, seed: 0 }), ..Default::default() };
    settings.options.kernel = Some(KernelKind::Precomputed);
    let labels = points.iter().map(|x| x.signum().to_string()).collect();
    let plan = Plan::new(&settings, Examples::new(features(&kernel), labels)).unwrap();
    let pipeline = plan.fit(Default::default(), None).unwrap();
    let evaluation = pipeline.evaluate(&plan.held_out().unwrap()).unwrap();
    assert_eq!((evaluation.outcomes().rows(), evaluation.score(Metric::Accuracy)), (2, Some(1.0)));
}

#[test]
fn a_nan_is_refused_before_it_can_spoil_the_scaling() {
    let examples = Examples::new(features(&[[5.0], [f64::NAN]]), ["a", "b"].into_iter().collect());
    let settings = Settings { scaling: Scaling::Standard, ..Default::default() };
    assert!(matches!(Plan::new(&settings, examples), Err(Error::NotFinite { row: 1, column: 0 })));
}
