//! What follows from the predictions of a model that cross-validated itself: its decision rule or its
//! intervals, and its scores.

use std::sync::Arc;

use mercer_data::metrics::Forecasts;
use mercer_data::{Folds, Intervals};

use crate::model::{HeldOut, likeliest};
use crate::problem::Problem;
use crate::rule::Rule;
use crate::{Error, Evaluation, Metric, OutOfFold, Pipeline, Targets};

/// A threshold is scored on each of so many parts of the rows as the other parts chose it.
const PARTS: usize = 5;

impl Pipeline {
    /// The scores of a model that cross-validated itself as it was trained. A file does not keep them.
    pub fn out_of_fold(&self) -> Option<&OutOfFold> {
        self.out_of_fold.as_deref()
    }

    /// Completes a model that has just been fitted to `problem`.
    pub(crate) fn settled(mut self, problem: &Problem<'_>) -> Result<Self, Error> {
        let model = self.model.clone();
        let Some((held_out, training)) = model.out_of_fold().zip(self.training.as_ref()) else {
            return Ok(self);
        };
        let (status, HeldOut { rows, values, folds }) = (training.status, held_out);
        let mut evaluation = Evaluation::new(&self.encoder, rows.len());
        match problem.targets.select(rows) {
            _ if rows.is_empty() => return Ok(self),
            Targets::Numbers(truth) => {
                let (truth, predicted) =
                    (self.truth_in_own_units(&truth), self.in_own_units(values));
                self.intervals = Intervals::fit(&truth, &predicted);
                evaluation.append_numbers(truth, predicted);
            }
            Targets::Classes(truth) => {
                let predicted = self.choose_rule(problem, held_out, &truth)?;
                evaluation.append_classes(&self, &truth, &predicted, values)?;
            }
        }
        self.out_of_fold = Some(Arc::new(OutOfFold { evaluation, folds: *folds, status }));
        Ok(self)
    }

    /// Takes the rule that the metric asks for, unless the user's class weights have made one. Returns
    /// each row's class by a rule that was chosen without that row, or its score would be too high.
    fn choose_rule(
        &mut self,
        problem: &Problem<'_>,
        HeldOut { rows, values: probabilities, .. }: &HeldOut,
        truth: &[u32],
    ) -> Result<Vec<u32>, Error> {
        let classes = self.model.classes();
        let of_row = |place: usize| &probabilities[place * classes.len()..][..classes.len()];
        let metric = match (&self.rule, problem.options.metric) {
            (Some(rule), _) => {
                return Ok((0..rows.len()).map(|it| classes[rule.choose(of_row(it))]).collect());
            }
            (None, Some(metric @ (Metric::F1 | Metric::BalancedAccuracy))) => metric,
            _ => return Ok(likeliest(classes, probabilities)),
        };
        let index = |class| classes.binary_search(class).map_or(u32::MAX, |index| index as u32);
        let (truth, positive) =
            (&Vec::from_iter(truth.iter().map(index)), self.encoder.positive_class());
        let parts = parts(problem)?;
        let without = |part: Option<u32>| {
            let weight = |&row: &usize| problem.weights[row] * f64::from(Some(parts[row]) != part);
            let weights = &Vec::from_iter(rows.iter().map(weight));
            let forecasts = Forecasts { classes: classes.len(), truth, probabilities, weights };
            match self.encoder.class_names().len() {
                2 => Rule::Threshold {
                    class: positive as u32,
                    threshold: forecasts.threshold(metric, positive),
                },
                _ => Rule::WeightedProbability(forecasts.class_weights(metric)),
            }
        };
        let rules = Vec::from_iter((0..PARTS as u32).map(Some).map(without));
        let decide = |(place, &row): (usize, &usize)| {
            classes[rules[parts[row] as usize].choose(of_row(place))]
        };
        let predicted = rows.iter().enumerate().map(decide).collect();
        self.rule = Some(without(None));
        Ok(predicted)
    }
}

/// Each training row's part: by its group or time, or else at random within its class.
fn parts(problem: &Problem<'_>) -> Result<Vec<u32>, Error> {
    let (classes, folds) = (problem.targets.classes()?, Folds { count: PARTS, seed: problem.seed });
    Ok(problem.constraints.fold_of_each_row(folds, classes).unwrap_or_else(|| {
        let mut parts = vec![0; classes.len()];
        for (part, rows) in (0..).zip(folds.split((0..classes.len()).collect(), |it| classes[it])) {
            rows.into_iter().for_each(|row| parts[row] = part);
        }
        parts
    }))
}
