//! The known answers on the sets of LIBSVM's guide, at its default tolerance.

use anyhow::{Result, bail, ensure};
use mercer_svm::{StandardKernel, Status};

use crate::conformance::Checks;
use crate::data::Data;
use crate::rows::Split;
use crate::svm::problem::{Model, Settings};

const AGREEMENT: f64 = 1e-4;

pub(super) fn run(checks: &mut Checks, data: &Data) {
    let (rbf, linear) = (Settings::rbf, || Settings::new(StandardKernel::Linear, 1.0));
    // File, whether scaled to [−1, 1], settings, objective, test accuracy.
    let answers = [
        ("heart_scale", false, rbf(1.0, 1.0 / 13.0), -100.877288, 0.866667),
        ("svmguide1", false, rbf(1.0, 0.25), -1061.528918, 0.66925),
        ("svmguide1", true, rbf(1.0, 0.25), -507.307046, 0.9615),
        ("svmguide1", true, rbf(2.0, 2.0), -595.595777, 0.96875),
        // LIBSVM prints −376.2345 and 95.675% here: its `f32` kernel values leave it short of the
        // optimum. These are the optimum's own figures, from Newton's method on the primal.
        ("svmguide1", false, linear(), -376.376527, 0.95625),
        ("svmguide3", true, rbf(128.0, 0.125), -36408.79, 0.8780),
        ("reuters-acq", false, linear(), -226.883828, 0.9767),
    ];
    for (file, is_scaled, settings, objective, accuracy) in answers {
        let scaling = if is_scaled { " scaled" } else { "" };
        let name =
            format!("known answer, {file}{scaling}, {:?}, C {}", settings.kernel, settings.c);
        checks.check(&name, || {
            let split = data.svm(file)?;
            let split = if is_scaled { split.scaled(-1.0) } else { split };
            check(&split, &settings, objective, accuracy)
        });
    }
}

fn check(
    split: &Split,
    settings: &Settings,
    known_objective: f64,
    known_accuracy: f64,
) -> Result<String> {
    let (model, report) = settings.fit(&split.train)?;
    ensure!(report.status == Status::Optimal, "status {}", report.status);
    let objective = -report.certificate.dual_objective;
    let agrees = (objective / known_objective - 1.0).abs() <= AGREEMENT;
    ensure!(agrees, "objective {objective}, not {known_objective}");
    let accuracy = settings.score(&model.predict(&split.test)?, &split.test.y);
    // A row within the tolerance of the boundary may fall either way. One of scaled svmguide1 does:
    // LIBSVM scores 96.15% at this tolerance, and 96.125% at a tight one.
    let Model::Classifier(model) = model else { bail!("not a classifier") };
    let scores = model.scores(&split.test.x)?;
    let undecided = scores.iter().filter(|score| score.abs() <= settings.tolerance).count();
    let agrees =
        (accuracy - known_accuracy).abs() <= AGREEMENT + undecided as f64 / scores.len() as f64;
    ensure!(agrees, "accuracy {accuracy}, not {known_accuracy}");
    Ok(format!("objective {objective:.6}, accuracy {accuracy:.5}, {undecided} rows undecided"))
}
