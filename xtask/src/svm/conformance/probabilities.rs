//! Mercer's probabilities are as good as LIBSVM's, by log loss on the test rows.

use anyhow::{Context, Result, bail, ensure};

use super::libsvm;
use crate::conformance::Checks;
use crate::data::Data;
use crate::python::Python;
use crate::rows::Split;
use crate::svm::problem::{Model, Settings};

/// Folds are random, so equal methods differ by about this share.
const ALLOWANCE: f64 = 0.02;

pub(super) fn run(checks: &mut Checks, data: &Data, python: &Python) {
    let is_full = checks.is_full();
    let mut check = |name: &str, settings: Settings, prepare: fn(Split) -> Split| {
        checks.check(&format!("log loss, {name}"), || {
            compare(&settings.probability(), &prepare(data.svm(name)?), python)
        });
    };
    check("svmguide1", Settings::rbf(2.0, 2.0), |split| split.scaled(-1.0));
    if is_full {
        check("letter.scale", Settings::rbf(16.0, 4.0), |split| split);
        check("a9a", Settings::rbf(1.0, 0.05), |split| split);
    }
}

fn compare(settings: &Settings, Split { train, test }: &Split, python: &Python) -> Result<String> {
    let Model::Classifier(model) = settings.fit(train)?.0 else { bail!("not a classifier") };
    let classes = model.classes();
    let log_loss = |probabilities: &[f64]| {
        ensure!(probabilities.len() == classes.len() * test.len(), "a row has no probabilities");
        let losses = probabilities.chunks(classes.len()).zip(&test.y).map(|(row, label)| {
            let class = classes.iter().position(|class| class == label).context("a new class")?;
            Ok(-row[class].ln() / test.len() as f64)
        });
        losses.sum::<Result<f64>>()
    };
    let ours = log_loss(&model.probabilities(&test.x)?)?;
    let theirs = log_loss(&libsvm::solve(python, settings, train, test)?.probabilities)?;
    let measured = format!("{ours:.4} against LIBSVM's {theirs:.4}");
    ensure!(ours <= (1.0 + ALLOWANCE) * theirs, "{measured}");
    Ok(measured)
}
