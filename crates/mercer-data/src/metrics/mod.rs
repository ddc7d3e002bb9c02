//! How well predictions match the truth. Slices that go together must have the same length.
//!
//! ```
//! use mercer_data::metrics::{Metric, Outcomes};
//!
//! let outcomes = Outcomes::Numbers { truth: vec![1.0, 2.0, 6.0], predicted: vec![1.0, 2.0, 3.0] };
//! assert_eq!(outcomes.score(Metric::Mae), Some(1.0));
//! assert_eq!(outcomes.baseline(Metric::Mae), Some(2.0)); // of always saying the mean
//! ```

mod baseline;
mod confusion;
mod metric;
mod outcomes;
mod ranking;
mod selection;
mod threshold;

pub use confusion::{ClassCounts, Confusion};
pub use metric::Metric;
pub use outcomes::{ClassOutcomes, Outcomes};
pub use ranking::{Ranking, against_the_rest};
pub use selection::SelectionScore;
pub use threshold::Forecasts;

use crate::input::{InputError, check_length};

/// The share of predictions that are right.
pub fn accuracy<L: PartialEq>(truth: &[L], predicted: &[L]) -> Result<f64, InputError> {
    mean_over_rows(truth, predicted, |truth, predicted| f64::from(truth == predicted))
}

/// The same, where each row counts by its sample weight.
pub fn weighted_accuracy<L: PartialEq>(
    truth: &[L],
    predicted: &[L],
    weights: &[f64],
) -> Result<f64, InputError> {
    weighted_mean(truth, predicted, weights, |truth, predicted| f64::from(truth == predicted))
}

/// The mean of −ln p, where p is the probability that a row's true class was given. It counts as at
/// least 2⁻⁵², so that one row cannot make the mean infinite.
pub fn log_loss(probabilities: impl ExactSizeIterator<Item = f64>) -> f64 {
    let rows = probabilities.len() as f64;
    probabilities.fold(0.0, |sum, p| sum - p.max(f64::EPSILON).ln()) / rows
}

/// The mean of the squared errors.
pub fn mean_squared_error(truth: &[f64], predicted: &[f64]) -> Result<f64, InputError> {
    mean_over_rows(truth, predicted, |truth, predicted| (truth - predicted).powi(2))
}

/// The mean of the errors' sizes.
pub fn mean_absolute_error(truth: &[f64], predicted: &[f64]) -> Result<f64, InputError> {
    mean_over_rows(truth, predicted, |truth, predicted| (truth - predicted).abs())
}

/// R²: the share of the truth's variance that the predictions explain. A constant truth has none.
pub fn r_squared(truth: &[f64], predicted: &[f64]) -> Result<Option<f64>, InputError> {
    weighted_r_squared(truth, predicted, &vec![1.0; truth.len()])
}

/// The same, where each row counts by its sample weight.
pub fn weighted_r_squared(
    truth: &[f64],
    predicted: &[f64],
    weights: &[f64],
) -> Result<Option<f64>, InputError> {
    let error = weighted_mean(truth, predicted, weights, |y, said| (y - said).powi(2))?;
    let centre = weighted_mean(truth, predicted, weights, |&y, _| y)?;
    let variance = weighted_mean(truth, predicted, weights, |y, _| (y - centre).powi(2))?;
    let mut counted = truth.iter().zip(weights).filter(|row| *row.1 > 0.0).map(|row| row.0);
    let varies = counted.next().is_some_and(|first| counted.any(|value| value != first));
    Ok(varies.then_some(1.0 - error / variance))
}

fn weighted_mean<T>(
    truth: &[T],
    predicted: &[T],
    weights: &[f64],
    term: impl Fn(&T, &T) -> f64,
) -> Result<f64, InputError> {
    check_length(truth.len(), "predictions", predicted.len())?;
    check_length(truth.len(), "weights", weights.len())?;
    let terms = truth.iter().zip(predicted).map(|(truth, predicted)| term(truth, predicted));
    let sum = terms.zip(weights).fold(0.0, |sum, (term, weight)| sum + term * weight);
    Ok(sum / weights.iter().sum::<f64>())
}

fn mean_over_rows<T>(
    truth: &[T],
    predicted: &[T],
    term: impl Fn(&T, &T) -> f64,
) -> Result<f64, InputError> {
    check_length(truth.len(), "predictions", predicted.len())?;
    let terms = truth.iter().zip(predicted).map(|(truth, predicted)| term(truth, predicted));
    Ok(mean(terms).unwrap_or(f64::NAN))
}

/// The mean, unless there are no values.
pub fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0usize, 0.0), |(count, sum), value| (count + 1, sum + value));
    (count > 0).then(|| sum / count as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metrics_match_the_examples_in_the_scikit_learn_manual() {
        let (truth, predicted) = ([3.0, -0.5, 2.0, 7.0], [2.5, 0.0, 2.0, 8.0]);
        assert_eq!(mean_squared_error(&truth, &predicted), Ok(0.375));
        assert_eq!(mean_absolute_error(&truth, &predicted), Ok(0.5));
        assert!((r_squared(&truth, &predicted).unwrap().unwrap() - 0.948).abs() < 1e-3);
        assert_eq!(accuracy(&[0, 1, 2, 3], &[0, 2, 1, 3]), Ok(0.5));
        assert!((log_loss([0.9, 0.9, 0.8, 0.65].into_iter()) - 0.21616).abs() < 1e-5);
        assert_eq!(r_squared(&[0.1; 3], &[0.0; 3]), Ok(None));
    }

    #[test]
    fn a_weight_of_two_scores_as_a_repeated_row() {
        let weights = [2.0, 1.0, 0.0];
        assert_eq!(weighted_accuracy(&[0, 1, 2], &[0, 2, 2], &weights), Ok(2.0 / 3.0));
        let weighted = weighted_r_squared(&[1.0, 4.0, 9.0], &[2.0, 3.5, 0.0], &weights);
        assert_eq!(weighted, r_squared(&[1.0, 1.0, 4.0], &[2.0, 2.0, 3.5]));
        assert_eq!(weighted_r_squared(&[1.0, 1.0, 9.0], &[0.0; 3], &weights), Ok(None));
    }

    #[test]
    fn lists_of_unequal_length_have_no_score() {
        let (truth, predicted) = (vec![1.0, 2.0, 3.0, 4.0], vec![1.0, 2.0]);
        let error = InputError::Count { what: "predictions", rows: 4, found: 2 };
        assert_eq!(r_squared(&truth, &predicted), Err(error.clone()));
        for metric in [accuracy, mean_squared_error, mean_absolute_error] {
            assert_eq!(metric(&truth, &predicted), Err(error.clone()));
            assert!(metric(&predicted, &truth).is_err());
        }
        let classes = Outcomes::Classes(ClassOutcomes::new(2, vec![0, 1, 1], vec![0, 1]));
        for outcomes in [classes, Outcomes::Numbers { truth, predicted }] {
            assert!(Metric::ALL.into_iter().all(|metric| outcomes.score(metric).is_none()));
        }
        assert!(against_the_rest(3, &[1.0]).is_err());
    }
}
