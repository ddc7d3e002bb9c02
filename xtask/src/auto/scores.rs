//! One routine that scores Mercer's predictions and its peers' alike.

use anyhow::{Context, Result, ensure};
use mercer_data::metrics::{self, Confusion, Ranking};
use serde::Deserialize;
use serde_json::Value;

use super::sets::Measure;

/// What `mercer predict --json` prints.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Predicted {
    predictions: Vec<Value>,
    classes: Vec<String>,
    probabilities: Vec<Vec<f64>>,
    intervals: Vec<[f64; 2]>,
}

pub(super) struct Scores {
    pub(super) error: f64,
    pub(super) log_loss: Option<f64>,
    /// The share of the rows that lie within their intervals.
    pub(super) coverage: Option<f64>,
}

impl Predicted {
    pub(super) fn scores(&self, truth: &[String], measure: Measure) -> Result<Scores> {
        let (found, rows) = (self.predictions.len(), truth.len());
        ensure!(found == rows, "{found} predictions for {rows} rows");
        match measure {
            Measure::Rmse => self.of_numbers(truth),
            _ => self.of_classes(truth, measure),
        }
    }

    fn of_numbers(&self, truth: &[String]) -> Result<Scores> {
        let truth: Vec<f64> = truth.iter().map(|cell| cell.parse()).collect::<Result<_, _>>()?;
        let predicted: Option<Vec<_>> = self.predictions.iter().map(Value::as_f64).collect();
        let predicted = predicted.context("a prediction is no number")?;
        let is_within = |([low, high], value): (&[f64; 2], &f64)| (low..=high).contains(&value);
        Ok(Scores {
            error: metrics::mean_squared_error(&truth, &predicted)?.sqrt(),
            log_loss: None,
            coverage: metrics::mean(
                self.intervals.iter().zip(&truth).map(is_within).map(f64::from),
            ),
        })
    }

    fn of_classes(&self, truth: &[String], measure: Measure) -> Result<Scores> {
        let class = |label: Option<&str>| {
            let class = self.classes.iter().position(|class| Some(class.as_str()) == label);
            class.map(|class| class as u32).with_context(|| format!("{label:?} is no class"))
        };
        let truth = truth.iter().map(|label| class(Some(label))).collect::<Result<Vec<_>>>()?;
        let predicted = self.predictions.iter().map(|label| class(label.as_str()));
        let predicted = predicted.collect::<Result<Vec<_>>>()?;
        let confusion = Confusion::of(self.classes.len(), truth.iter().copied().zip(predicted));
        let rows = || truth.iter().zip(&self.probabilities);
        let score = match measure {
            Measure::Auc => {
                let mut ranking = Ranking::new(self.classes.len());
                rows().for_each(|(&class, probabilities)| ranking.push(class, probabilities));
                ranking.auc()
            }
            Measure::BalancedAccuracy => confusion.balanced_accuracy(),
            _ => confusion.accuracy(),
        };
        let of_truth = rows().map(|(&class, probabilities)| probabilities[class as usize]);
        Ok(Scores {
            error: 1.0 - score.context("the predictions have no score")?,
            log_loss: (!self.probabilities.is_empty()).then(|| metrics::log_loss(of_truth)),
            coverage: None,
        })
    }
}

/// None if there are no ratios.
pub(super) fn geometric_mean(ratios: impl Iterator<Item = f64>) -> Option<f64> {
    metrics::mean(ratios.map(f64::ln)).map(f64::exp)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn scores_match_those_worked_by_hand() {
        let score = |printed, truth: &[&str], measure| {
            let truth = Vec::from_iter(truth.iter().map(ToString::to_string));
            serde_json::from_value::<Predicted>(printed).unwrap().scores(&truth, measure).unwrap()
        };
        let numbers = json!({ "predictions": [1, 9], "intervals": [[0, 2], [8, 10]] });
        let found = score(numbers, &["2", "2"], Measure::Rmse);
        assert_eq!((found.error, found.coverage), (5.0, Some(0.5)));

        let classes = json!({ "predictions": ["a", "b", "b"], "classes": ["a", "b"],
                              "probabilities": [[1, 0], [0.25, 0.75], [0.5, 0.5]] });
        let score = |measure| score(classes.clone(), &["a", "a", "b"], measure);
        assert_eq!(
            (score(Measure::Auc).error, score(Measure::BalancedAccuracy).error),
            (0.5, 0.25)
        );
        assert!((score(Measure::Accuracy).log_loss.unwrap() - 2f64.ln()).abs() < 1e-15);
    }
}
