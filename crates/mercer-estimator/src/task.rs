//! What differs between classes and numbers when a model is validated.

use mercer_data::Classes;
use mercer_data::input::InputError;
use mercer_data::metrics::{weighted_accuracy, weighted_r_squared};

/// The kind of target `T` that an estimator learns.
pub trait Task<T> {
    /// Each row's stratum: folds take equal shares of each.
    fn strata(targets: &[T]) -> Result<Vec<u32>, InputError>;

    /// The default score, under sample weights. Higher is better.
    fn score(truth: &[T], predicted: &[T], weights: &[f64]) -> f64;
}

/// Targets are labels of any ordered type. Folds are stratified, and the score is accuracy.
#[derive(Clone, Copy, Debug)]
pub struct Classification;

/// Targets are numbers, and the score is R². A constant target has none, and scores NaN.
#[derive(Clone, Copy, Debug)]
pub struct Regression;

impl<L: PartialOrd + Clone> Task<L> for Classification {
    fn strata(labels: &[L]) -> Result<Vec<u32>, InputError> {
        let classes = Classes::of(labels.iter().enumerate())?;
        Ok(labels.iter().map(|label| classes.index_of(label).unwrap_or(0) as u32).collect())
    }

    fn score(truth: &[L], predicted: &[L], weights: &[f64]) -> f64 {
        weighted_accuracy(truth, predicted, weights).unwrap_or(f64::NAN)
    }
}

impl Task<f64> for Regression {
    fn strata(targets: &[f64]) -> Result<Vec<u32>, InputError> {
        match targets.iter().position(|target| !target.is_finite()) {
            Some(row) => Err(InputError::Target { row }),
            None => Ok(vec![0; targets.len()]),
        }
    }

    fn score(truth: &[f64], predicted: &[f64], weights: &[f64]) -> f64 {
        weighted_r_squared(truth, predicted, weights).ok().flatten().unwrap_or(f64::NAN)
    }
}
