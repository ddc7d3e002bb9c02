//! The scores that both families print, in the lines that scripts read.

use std::io::{self, Write};

use super::decimal::g;

/// The start of a line that `svm-train` and `svm-predict` print.
pub(crate) const LAPLACE: &str = "\
Prob. model for test data: target value = predicted value + z,
z: Laplace distribution e^(-|z|/sigma)/(2sigma),sigma=";

/// What `-v` prints.
pub(crate) fn cross_validation(
    out: &mut dyn Write,
    is_regression: bool,
    predicted: &[f64],
    truth: &[f64],
) -> io::Result<()> {
    if is_regression {
        let (error, correlation) = regression_scores(predicted, truth);
        writeln!(out, "Cross Validation Mean squared error = {}", g(error))?;
        writeln!(out, "Cross Validation Squared correlation coefficient = {}", g(correlation))
    } else {
        let percent = 100.0 * correct(predicted, truth) as f64 / truth.len() as f64;
        writeln!(out, "Cross Validation Accuracy = {}%", g(percent))
    }
}

/// `Accuracy = 86.6667% (234/270)`, to which LIBSVM adds a word.
pub(crate) fn accuracy(predicted: &[f64], truth: &[f64]) -> String {
    let (correct, total) = (correct(predicted, truth), truth.len());
    format!("Accuracy = {}% ({correct}/{total})", g(correct as f64 / total as f64 * 100.0))
}

/// What predicting prints for a regression.
pub(crate) fn regression(out: &mut dyn Write, predicted: &[f64], truth: &[f64]) -> io::Result<()> {
    let (error, correlation) = regression_scores(predicted, truth);
    writeln!(out, "Mean squared error = {} (regression)", g(error))?;
    writeln!(out, "Squared correlation coefficient = {} (regression)", g(correlation))
}

fn correct(predicted: &[f64], truth: &[f64]) -> usize {
    predicted.iter().zip(truth).filter(|(predicted, truth)| predicted == truth).count()
}

/// The mean squared error, and the square of Pearson's correlation.
fn regression_scores(predicted: &[f64], truth: &[f64]) -> (f64, f64) {
    let mean = |term: &dyn Fn(f64, f64) -> f64| {
        predicted.iter().zip(truth).map(|(&p, &t)| term(p, t)).sum::<f64>() / truth.len() as f64
    };
    // About the means, so that a target far from 0 does not cancel the digits away.
    let (p_mean, t_mean) = (mean(&|p, _| p), mean(&|_, t| t));
    let covariance = mean(&|p, t| (p - p_mean) * (t - t_mean));
    let variances = mean(&|p, _| (p - p_mean).powi(2)) * mean(&|_, t| (t - t_mean).powi(2));
    (mean(&|p, t| (p - t).powi(2)), covariance * covariance / variances)
}
