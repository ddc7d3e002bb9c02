//! A classifier's part in a search.

mod calibrated;

use mercer_data::input::{check_count, kept_rows};
use mercer_data::metrics::SelectionScore;
use mercer_data::{Classes, Weighting, class_pairs};
use mercer_linalg::MatrixView;
use mercer_linalg::simd::vectorized;

use super::groups::Groups;
use super::vote::leader;
use super::{Svc, SvcModel};
use crate::search::{Problems, Task, estimators, with_gamma};
use crate::{
    Error, Judge, Kernel, Predictions, Result, Score, Search, Setting, Trials, Validation,
};

estimators!(Svc<K, L>, crate::Classification, L => SvcModel<K, L>);

impl<K: Kernel + Clone, L: PartialOrd + Clone + Sync> Svc<K, L> {
    /// Scores settings on your own splits, and fits no final model. Classes are balanced within each
    /// split. The default `score` is accuracy by the weights of rows and classes, whose ties and
    /// near ties go by the AUC.
    ///
    /// Every trial that comes back predicted as this classifier does. With probabilities those are
    /// the few best by the vote, each then calibrated on every split.
    pub fn search(
        &self,
        search: &Search,
        validation: &Validation<'_>,
        labels: &[L],
        score: Option<Score<'_, L>>,
    ) -> Result<Trials> {
        if let Some(score) = score {
            return self.search_by(search, validation, labels, &|found| score(found).into());
        }
        let (classes, kept) = self.classes_in(validation, labels)?;
        let totals = Groups::new(&classes, labels, &kept, validation.weights)?.total_weights();
        let factors = self.weighting.of(&classes, labels, &totals)?;
        let number = |label: &L| class_number(&classes, label);
        let weigh = |(weight, label)| weight * factors[number(label) as usize];
        let weights: Vec<f64> = validation.weights.iter().zip(labels).map(weigh).collect();
        self.search_by(search, validation, labels, &|found| {
            let accuracy = found.mean(&weights, |row, label| f64::from(*label == labels[row]));
            let sum = |power| found.rows.iter().map(|&row| weights[row].powi(power)).sum::<f64>();
            let auc = found.outcomes(labels, factors.len(), number).ranking.auc();
            SelectionScore::of_share(accuracy, sum(1).powi(2) / sum(2), auc)
        })
    }

    /// The same by your own score, with your own finer one for its ties and near ties.
    pub fn search_by(
        &self,
        search: &Search,
        validation: &Validation<'_>,
        labels: &[L],
        judge: Judge<'_, L>,
    ) -> Result<Trials> {
        let (classes, _) = self.classes_in(validation, labels)?;
        let task = ClassTask {
            numbers: labels.iter().map(|label| class_number(&classes, label)).collect(),
            pairs: class_pairs(classes.labels().len()).collect(),
            classes,
            labels,
            weights: validation.weights,
            weighting: &self.weighting,
            judge,
        };
        if self.wants_probabilities {
            return calibrated::search(self, search, validation, &task);
        }
        search.run(&task, &self.kernel, validation, &self.settings)
    }

    /// The classes to search among, and the rows that count.
    fn classes_in(
        &self,
        validation: &Validation<'_>,
        labels: &[L],
    ) -> Result<(Classes<L>, Vec<usize>)> {
        self.nu.map_or(Ok(()), |_| Err(Error::SearchWithNu))?;
        check_count(validation.shape(), "labels", labels.len())?;
        let kept = kept_rows(validation.shape(), validation.weights)?;
        Ok((self.classes(labels, &kept)?, kept))
    }

    /// These settings with the C and γ that a search found.
    pub fn with(&self, setting: Setting) -> Self {
        let kernel = with_gamma(&self.kernel, setting.gamma);
        Self { kernel, c: setting.c, ..self.clone() }
    }
}

/// A row of weight 0 may have a label of no class, and then any number will do.
fn class_number<L: PartialOrd + Clone>(classes: &Classes<L>, label: &L) -> u32 {
    classes.index_of(label).unwrap_or(0) as u32
}

/// It keeps f(x) of a prediction between two classes, and else a score for each class.
struct ClassTask<'a, L> {
    classes: Classes<L>,
    pairs: Vec<(usize, usize)>,
    labels: &'a [L],
    /// The class of each row.
    numbers: Vec<u32>,
    weights: &'a [f64],
    weighting: &'a Weighting<L>,
    judge: Judge<'a, L>,
}

impl<L: PartialOrd + Clone + Sync> Task for ClassTask<'_, L> {
    fn functions(&self) -> usize {
        self.pairs.len()
    }

    fn width(&self) -> usize {
        if self.pairs.len() == 1 { 1 } else { self.classes.labels().len() }
    }

    fn tube(&self) -> Option<(f64, f64)> {
        None
    }

    fn class_of(&self, row: usize) -> u32 {
        self.numbers[row]
    }

    fn problems(&self, train: &[usize]) -> Result<Problems<'_>> {
        let groups = Groups::new(&self.classes, self.labels, train, self.weights)?;
        // Only the classes that are present are balanced, as in a fit to these rows alone.
        let present = Classes::to_learn(train.iter().map(|&row| (row, &self.labels[row])));
        let mut costs = groups.total_weights();
        if let Ok(present) = present {
            let totals: Vec<f64> = costs.iter().copied().filter(|&total| total > 0.0).collect();
            let weights = self.weighting.of(&present, self.labels, &totals)?;
            costs.iter_mut().filter(|total| **total > 0.0).zip(weights).for_each(|(c, w)| *c = w);
        }
        Ok(Box::new(move |pair| groups.dual(self.pairs[pair], &costs)))
    }

    fn record(&self, functions: &[(&[f64], f64)]) -> Vec<f64> {
        if let [(sums, bias)] = functions {
            return sums.iter().map(|sum| sum + bias).collect();
        }
        let count = functions[0].0.len();
        // Each class's wins, and the sum of its f(x), at each row.
        let mut counts = vec![[vec![0.0; count], vec![0.0; count]]; self.width()];
        vectorized(
            #[inline(always)]
            || {
                for (&(earlier, later), &(sums, bias)) in self.pairs.iter().zip(functions) {
                    for (class, sign) in [(earlier, -1.0), (later, 1.0)] {
                        let [wins, leads] = &mut counts[class];
                        for ((wins, lead), sum) in wins.iter_mut().zip(leads).zip(sums) {
                            *wins += if (sum + bias > 0.0) == (sign > 0.0) { 1.0 } else { 0.0 };
                            *lead += sign * (sum + bias);
                        }
                    }
                }
            },
        );
        let mut records = Vec::new();
        for row in 0..count {
            let score = |[wins, leads]: &[Vec<f64>; 2]| {
                wins[row] + leads[row] / (3.0 * (1.0 + leads[row].abs()))
            };
            records.extend(counts.iter().map(score));
        }
        records
    }

    fn score(&self, setting: Setting, rows: &[usize], scores: &[f64]) -> SelectionScore {
        let (classes, mut votes) = (self.classes.labels(), Vec::new());
        let winner = |scores: &[f64]| {
            votes.clear();
            votes.extend(scores.iter().map(|score| (score + 0.5) as u32));
            let class =
                if let [score] = scores { usize::from(*score > 0.0) } else { leader(&votes) };
            classes[class].clone()
        };
        let predicted: Vec<L> = scores.chunks(self.width()).map(winner).collect();
        let (predicted, probabilities) = (&predicted, &[]);
        (self.judge)(&Predictions { setting, rows, predicted, classes, scores, probabilities })
    }
}
