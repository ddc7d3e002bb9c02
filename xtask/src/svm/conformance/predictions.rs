//! Mercer predicts what LIBSVM predicts, also on rows wider or narrower than the training rows.

use anyhow::{Result, ensure};
use mercer_svm::StandardKernel::Linear;

use super::cases::{Case, poly, rbf};
use super::libsvm;
use crate::conformance::Checks;
use crate::data::Data;
use crate::python::Python;
use crate::rows::{Rows, Split};

/// Labels are whole numbers, so this forgives only a regression. LIBSVM keeps its kernel values
/// in `f32`, which moves a prediction by far more than its tolerance does.
const AGREEMENT: f64 = 1e-3;

pub(super) fn run(checks: &mut Checks, data: &Data, python: &Python) {
    let cases = [
        Case::new("heart_scale", 200, Linear, 1.0),
        Case::new("a9a", 1000, rbf(0.05), 1.0).class_weights(&[(1.0, 3.0)]),
        Case::new("letter.scale", 1000, rbf(1.0), 16.0),
        Case::new("pendigits", 500, poly(3, 1e-4), 1.0),
        Case::new("reuters-acq", 300, rbf(1.0), 10.0),
        Case::new("abalone", 500, rbf(1.0), 1.0).regression(0.5).scaled(),
    ];
    for case in cases {
        for (width, change) in [("as wide", 0), ("wider", 3), ("narrower", -3)] {
            checks.check(&format!("predictions, {case}, test rows {width}"), || {
                let Split { train, test } = case.load(data)?;
                let test = resized(&test, train.cols(), train.cols().saturating_add_signed(change));
                agree(&case, &train, &test, python)
            });
        }
    }
}

/// Cuts the rows to `cols` columns, or fills the columns past `trained` with something.
fn resized(rows: &Rows, trained: usize, cols: usize) -> Rows {
    rows.rebuilt(cols, |index| {
        let mut row = rows.dense_row(index, trained);
        row.resize(cols, (index % 5) as f64 / 4.0);
        row
    })
}

fn agree(case: &Case, train: &Rows, test: &Rows, python: &Python) -> Result<String> {
    let ours = case.settings.fit(train)?.0.predict(test)?;
    let theirs = libsvm::solve(python, &case.settings, train, test)?.predictions;
    ensure!(ours.len() == theirs.len(), "{} predictions for {} rows", ours.len(), theirs.len());
    for (row, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
        ensure!((ours - theirs).abs() <= AGREEMENT, "row {row}: {ours} against LIBSVM's {theirs}");
    }
    Ok(format!("all {} agree", ours.len()))
}
