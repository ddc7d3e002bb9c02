//! A regression's part in a search.

use mercer_data::input::rows_with_targets;
use mercer_data::metrics::SelectionScore;
use mercer_linalg::MatrixView;

use super::{Svr, SvrModel, examples};
use crate::dual::Dual;
use crate::search::{Problems, Task, estimators, with_gamma};
use crate::{Error, Kernel, Predictions, Result, Score, Search, Setting, Trials, Validation};

estimators!(Svr<K>, crate::Regression, f64 => SvrModel<K>);

impl<K: Kernel + Clone> Svr<K> {
    /// Scores settings on your own splits, by your own `score` or else by minus the mean squared
    /// error, and fits no final model.
    pub fn search(
        &self,
        search: &Search,
        validation: &Validation<'_>,
        targets: &[f64],
        score: Option<Score<'_, f64>>,
    ) -> Result<Trials> {
        let weights = validation.weights;
        self.nu.map_or(Ok(()), |_| Err(Error::SearchWithNu))?;
        let kept = rows_with_targets(validation.shape(), targets, weights)?;
        let closeness = |found: &Predictions<'_, f64>| {
            -found.mean(weights, |row, value| (value - targets[row]).powi(2))
        };
        let tube = (self.epsilon, spread(&kept, targets, weights));
        let task = RegressionTask { targets, weights, tube, score: score.unwrap_or(&closeness) };
        search.run(&task, &self.kernel, validation, &self.settings)
    }

    /// These settings with the C, γ and ε that a search found.
    pub fn with(&self, setting: Setting) -> Self {
        let epsilon = setting.epsilon.unwrap_or(self.epsilon);
        let kernel = with_gamma(&self.kernel, setting.gamma);
        Self { kernel, c: setting.c, epsilon, ..self.clone() }
    }
}

/// The power of 2 nearest to the standard deviation of the targets of `rows`, or 1 if they are equal.
fn spread(rows: &[usize], targets: &[f64], weights: &[f64]) -> f64 {
    let total: f64 = rows.iter().map(|&row| weights[row]).sum();
    let mean = |term: &dyn Fn(f64) -> f64| {
        rows.iter().map(|&row| weights[row] / total * term(targets[row])).sum::<f64>()
    };
    let centre = mean(&|target| target - targets[rows[0]]) + targets[rows[0]];
    let deviation = mean(&|target| (target - centre).powi(2)).sqrt();
    if deviation.is_normal() { deviation.log2().round().exp2() } else { 1.0 }
}

struct RegressionTask<'a> {
    targets: &'a [f64],
    weights: &'a [f64],
    tube: (f64, f64),
    score: Score<'a, f64>,
}

impl Task for RegressionTask<'_> {
    fn tube(&self) -> Option<(f64, f64)> {
        Some(self.tube)
    }

    fn problems(&self, train: &[usize]) -> Result<Problems<'_>> {
        let examples = examples(train, self.targets, self.weights, 1.0);
        Ok(Box::new(move |_| Dual { examples: examples.clone(), ..Dual::default() }))
    }

    fn record(&self, functions: &[(&[f64], f64)]) -> Vec<f64> {
        let (sums, bias) = functions[0];
        sums.iter().map(|sum| sum + bias).collect()
    }

    fn score(&self, setting: Setting, rows: &[usize], predicted: &[f64]) -> SelectionScore {
        let (classes, scores, probabilities) = (&[], &[], &[]);
        (self.score)(&Predictions { setting, rows, predicted, classes, scores, probabilities })
            .into()
    }
}
