//! The problems on which Mercer meets LIBSVM at a tight tolerance.
//!
//! They are small samples of real data, because at a large C on unscaled data LIBSVM runs to its
//! limit of ten million iterations.

use std::fmt;
use std::time::Duration;

use anyhow::Result;
use mercer_svm::StandardKernel::{self, Linear, Polynomial, Rbf, Sigmoid};

use crate::data::Data;
use crate::rows::Split;
use crate::svm::problem::Settings;

#[derive(Clone)]
pub(super) struct Case {
    file: &'static str,
    rows: usize,
    is_scaled: bool,
    pub(super) settings: Settings,
}

impl Case {
    pub(super) fn new(file: &'static str, rows: usize, kernel: StandardKernel, c: f64) -> Self {
        let mut settings = Settings { tolerance: 1e-6, ..Settings::new(kernel, c) };
        // A solver that stalls must fail its check, not hang the run.
        settings.limits.time = Some(Duration::from_secs(60));
        Self { file, rows, is_scaled: false, settings }
    }

    pub(super) fn scaled(self) -> Self {
        Self { is_scaled: true, ..self }
    }

    pub(super) fn regression(self, epsilon: f64) -> Self {
        Self { settings: self.settings.regression(epsilon), ..self }
    }

    pub(super) fn class_weights(mut self, weights: &[(f64, f64)]) -> Self {
        self.settings.class_weights = weights.to_vec();
        self
    }

    /// Weights 0, 1, 2 and 3 in turn.
    fn row_weights(mut self) -> Self {
        self.settings.row_weights = Some((0..self.rows).map(|row| (row % 4) as f64).collect());
        self
    }

    pub(super) fn load(&self, data: &Data) -> Result<Split> {
        let Split { train, test } = data.svm(self.file)?;
        let sample = Split { train: train.sample(self.rows), test: test.sample(1000) };
        Ok(if self.is_scaled { sample.scaled(-1.0) } else { sample })
    }
}

impl fmt::Display for Case {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, rows, is_scaled, settings } = self;
        write!(formatter, "{rows} rows of {file}, {:?}, C {}", settings.kernel, settings.c)?;
        let traits = [
            (*is_scaled, "scaled"),
            (settings.epsilon.is_some(), "regression"),
            (!settings.class_weights.is_empty(), "class weights"),
            (settings.row_weights.is_some(), "row weights"),
        ];
        traits.iter().filter(|(has, _)| *has).try_for_each(|(_, it)| write!(formatter, ", {it}"))
    }
}

pub(super) fn rbf(gamma: f64) -> StandardKernel {
    Rbf { gamma }
}

pub(super) fn poly(degree: u32, gamma: f64) -> StandardKernel {
    Polynomial { degree, gamma, coef0: 1.0 }
}

/// Every kernel on scaled and unscaled data at each C, then the other shapes of problem.
pub(super) fn convex(is_full: bool) -> Vec<Case> {
    let costs: &[f64] = if is_full { &[0.01, 1.0, 100.0, 1e3, 1e5] } else { &[0.01, 10.0, 1e5] };
    let rows = if is_full { 270 } else { 120 };
    let mut cases = Vec::new();
    for &c in costs {
        let scaled = [Linear, poly(3, 0.1), rbf(0.1)];
        cases.extend(scaled.map(|kernel| Case::new("heart_scale", rows, kernel, c)));
        let unscaled = [Linear, poly(2, 1e-4), rbf(1e-4)];
        cases.extend(unscaled.map(|kernel| Case::new("svmguide1", rows, kernel, c)));
    }
    cases.extend([
        Case::new("svmguide3", 600, rbf(0.125), 1e5).scaled(),
        Case::new("a9a", 1500, rbf(0.05), 10.0),
        Case::new("reuters-acq", 200, Linear, 1.0),
        Case::new("letter.scale", 1000, rbf(4.0), 16.0),
        Case::new("pendigits", 500, poly(3, 1e-4), 100.0),
        Case::new("covtype-15120", 500, rbf(1e-6), 1e5),
        Case::new("w7a", 1500, rbf(0.05), 10.0).class_weights(&[(1.0, 8.0)]),
        Case::new("pendigits", 500, rbf(1e-4), 1.0).class_weights(&[(1.0, 0.25), (7.0, 4.0)]),
        Case::new("heart_scale", 270, rbf(0.1), 1.0).row_weights().class_weights(&[(1.0, 2.0)]),
        Case::new("abalone", 400, Linear, 10.0).regression(0.5),
        Case::new("abalone", 400, poly(3, 0.2), 10.0).regression(0.1).scaled(),
        Case::new("abalone", 400, rbf(1.0), 100.0).regression(0.5).row_weights(),
        Case::new("cadata", 400, rbf(1.0), 1e5).regression(1e4).scaled(),
        Case::new("cadata", 400, rbf(1e-7), 1e5).regression(1e4),
    ]);
    if is_full {
        cases.extend([
            Case::new("svmguide1", 3089, rbf(1e-4), 1e5),
            Case::new("ijcnn1.val", 6000, rbf(2.0), 1e3),
            Case::new("a9a", 6000, poly(3, 0.05), 10.0),
            Case::new("mushrooms", 4000, Linear, 1e5),
            Case::new("covtype-15120", 3000, rbf(2.0), 1e3).scaled(),
            Case::new("covtype-15120", 140, Linear, 1.0),
            Case::new("abalone", 200, rbf(1.0), 1e5).regression(0.1),
            Case::new("cadata", 150, Linear, 1.0).regression(1e4),
            Case::new("cadata", 4000, rbf(1.0), 1e5).regression(1e4).scaled(),
        ]);
    }
    cases
}

/// The sigmoid kernel has no one optimum to agree on.
pub(super) fn indefinite() -> Vec<Case> {
    let sigmoid = |gamma, coef0| Sigmoid { gamma, coef0 };
    vec![
        Case::new("heart_scale", 270, sigmoid(0.1, 0.0), 1.0),
        Case::new("heart_scale", 270, sigmoid(1.0, 1.0), 1e3),
        Case::new("svmguide1", 500, sigmoid(1e-5, -1.0), 10.0),
        Case::new("letter.scale", 500, sigmoid(0.2, -0.5), 10.0),
        Case::new("abalone", 400, sigmoid(0.1, 0.0), 10.0).regression(0.5).scaled(),
    ]
}
