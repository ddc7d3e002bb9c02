//! A regression's part in a search.

use mercer_data::input::rows_with_targets;
use mercer_data::metrics::Merit;
use mercer_linalg::MatrixView;

use super::{Svr, SvrModel, examples};
use crate::dual::Dual;
use crate::search::{Problems, Task, tune};
use crate::{
    Error, Features, Kernel, Predictions, Score, Search, Setting, StandardKernel, Trials, Tuned,
    Validation,
};

impl<K: Kernel + Clone + Into<StandardKernel>> Svr<K> {
    /// Finds the C, γ and ε with the least mean squared error on random folds, and fits them to all
    /// of `x`. A time limit covers both. The observer's problems are first settings, and then the fit.
    pub fn tune<'a>(
        &self,
        search: &Search,
        x: impl Into<MatrixView<'a>>,
        targets: &[f64],
    ) -> Result<Tuned<SvrModel<StandardKernel>>, Error> {
        let x = x.into();
        self.tune_weighted(search, x, targets, &vec![1.0; x.rows()])
    }

    /// The same with a weight for each row, in the fits and in the error.
    pub fn tune_weighted<'a>(
        &self,
        search: &Search,
        x: impl Into<MatrixView<'a>>,
        targets: &[f64],
        weights: &[f64],
    ) -> Result<Tuned<SvrModel<StandardKernel>>, Error> {
        let x = x.into();
        let splits = search.splits(rows_with_targets(x, targets, weights)?, |_| 0)?;
        let validation = Validation { features: Features::Shared(x), splits: &splits, weights };
        let own = Setting { c: self.c, gamma: None, epsilon: None };
        tune(
            self.settings.oversight.limits,
            |limits| self.clone().limits(limits).search(search, &validation, targets, None),
            |best, limits| {
                self.with(best.unwrap_or(own)).limits(limits).fit_weighted(x, targets, weights)
            },
        )
    }

    /// Scores settings on your own splits, by your own `score` or else by minus the mean squared
    /// error, and fits no final model.
    pub fn search(
        &self,
        search: &Search,
        validation: &Validation<'_>,
        targets: &[f64],
        score: Option<Score<'_, f64>>,
    ) -> Result<Trials, Error> {
        let weights = validation.weights;
        self.nu.map_or(Ok(()), |_| Err(Error::SearchWithNu))?;
        let kept = rows_with_targets(validation.shape(), targets, weights)?;
        let closeness = |found: &Predictions<'_, f64>| {
            -found.mean(weights, |row, value| (value - targets[row]).powi(2))
        };
        let tube = (self.epsilon, spread(&kept, targets, weights));
        let task = Regression { targets, weights, tube, score: score.unwrap_or(&closeness) };
        search.run(&task, self.kernel.clone().into(), validation, &self.settings)
    }

    /// These settings with the C, γ and ε that a search found.
    pub fn with(&self, setting: Setting) -> Svr<StandardKernel> {
        let Self { kernel, epsilon, nu, settings, .. } = self.clone();
        let epsilon = setting.epsilon.unwrap_or(epsilon);
        Svr { kernel: setting.kernel(kernel), c: setting.c, epsilon, nu, settings }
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

struct Regression<'a> {
    targets: &'a [f64],
    weights: &'a [f64],
    tube: (f64, f64),
    score: Score<'a, f64>,
}

impl Task for Regression<'_> {
    fn functions(&self) -> usize {
        1
    }

    fn width(&self) -> usize {
        1
    }

    fn tube(&self) -> Option<(f64, f64)> {
        Some(self.tube)
    }

    fn class_of(&self, _: usize) -> u32 {
        0
    }

    fn problems(&self, train: &[usize]) -> Result<Problems<'_>, Error> {
        let examples = examples(train, self.targets, self.weights, 1.0);
        Ok(Box::new(move |_| Dual { examples: examples.clone(), ..Dual::default() }))
    }

    fn record(&self, _: usize, functions: &[(&[f64], f64)], records: &mut Vec<f64>) {
        let (sums, bias) = functions[0];
        records.extend(sums.iter().map(|sum| sum + bias));
    }

    fn score(&self, setting: Setting, rows: &[usize], predicted: &[f64]) -> Merit {
        let (classes, scores, probabilities) = (&[], &[], &[]);
        (self.score)(&Predictions { setting, rows, predicted, classes, scores, probabilities })
            .into()
    }
}
