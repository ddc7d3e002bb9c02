//! One solver's figures on one set, taken the same way for Mercer and for the peers.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::python::Python;
use crate::rows::Split;
use crate::stopwatch::{RULE, Time};
use crate::svm::handover;
use crate::svm::problem::Settings;
use crate::workspace;

/// The options are None where a peer was cut off.
#[derive(Deserialize)]
pub(super) struct Measurement {
    pub(super) solver: String,
    pub(super) layout: String,
    pub(super) fit: Time,
    pub(super) predict: Time,
    pub(super) score: Option<f64>,
    pub(super) objective: Option<f64>,
    pub(super) support_vectors: Option<usize>,
}

/// Who runs, and at what.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Race {
    pub(super) times_prediction: bool,
    pub(super) has_onedal: bool,
}

impl Race {
    /// A ratio without one of its peers could flatter Mercer.
    pub(super) fn require(self, python: &Python) -> Result<()> {
        let has_build = cfg!(all(target_arch = "x86_64", target_os = "linux"));
        let onedal = (self.has_onedal && has_build).then_some("scikit-learn-intelex");
        python.require(&[&["libsvm-official", "scikit-learn"], onedal.as_slice()].concat())
    }
}

pub(super) fn mercer(settings: &Settings, Split { train, test }: &Split) -> Result<Measurement> {
    let warm_up = train.sample(RULE.warm_up_rows);
    settings.fit(&warm_up)?.0.predict(&warm_up)?;

    let (fit, (model, report)) = RULE.best(|| settings.fit(train))?;
    ensure!(report.status.is_success(), "Mercer stopped short: {}", report.status);
    let (predict, predictions) = RULE.best(|| model.predict(test))?;
    Ok(Measurement {
        solver: "Mercer".to_owned(),
        layout: if train.x.view().is_sparse() { "sparse" } else { "dense" }.to_owned(),
        fit,
        predict,
        score: Some(settings.score(&predictions, &test.y)),
        objective: Some(-report.certificate.dual_objective),
        support_vectors: Some(model.support_vectors()),
    })
}

pub(super) fn peers(
    python: &Python,
    settings: &Settings,
    split: &Split,
    race: Race,
) -> Result<Vec<Measurement>> {
    race.require(python)?;
    let folder = handover::write(settings, &split.train, &split.test)?;
    let threads = rayon::current_num_threads();
    let mut script = python.script("svm_race.py", threads);
    script.arg(folder.path()).arg(threads.to_string());
    script.arg(serde_json::to_string(&RULE)?).arg(serde_json::to_string(&race)?);
    workspace::json_from(&mut script)
}
