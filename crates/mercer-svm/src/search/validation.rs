//! What a caller may bring to a search: splits, features for each, and a score.

pub use mercer_data::Split;
use mercer_data::input::kept_rows;
use mercer_data::metrics::{ClassOutcomes, SelectionScore};
use mercer_linalg::{Matrix, MatrixView, sort};

use crate::{Error, Result, Setting};

/// In the largest of `splits`.
pub(super) fn training_rows(splits: &[Split]) -> usize {
    splits.iter().map(|split| split.train.len()).max().unwrap_or(0)
}

/// Makes the matrix of all the rows, as the split with this number sees them.
pub type MakeMatrix<'a> =
    &'a (dyn Fn(usize) -> Result<Matrix, Box<dyn std::error::Error + Send + Sync>> + Sync);

/// The rows' features.
#[derive(Clone, Copy)]
pub enum Features<'a> {
    /// The same in every split.
    Shared(MatrixView<'a>),
    /// Different in each, as when scaling is fitted to its training rows. The matrices may differ
    /// in width. They are kept as far as memory allows, and otherwise asked for again.
    PerSplit(MakeMatrix<'a>),
}

/// The data of a search, and how to split it.
#[derive(Clone, Copy)]
pub struct Validation<'a> {
    /// With a row for each weight.
    pub features: Features<'a>,
    /// They need not cover the rows, and a row may be tested in several.
    pub splits: &'a [Split],
    /// One for each row. A row of weight 0 is neither trained on nor tested.
    pub weights: &'a [f64],
}

impl Validation<'_> {
    /// A matrix with no columns and the right number of rows, to check lists against.
    pub(crate) fn shape(&self) -> MatrixView<'_> {
        match self.features {
            Features::Shared(x) => x,
            Features::PerSplit(_) => MatrixView::dense::<f64>(&[], self.weights.len(), 0)
                .expect("rows of no columns hold no values"),
        }
    }

    /// The splits with their rows sorted, and without the rows of weight 0.
    pub(crate) fn checked_splits(&self) -> Result<Vec<Split>> {
        kept_rows(self.shape(), self.weights)?;
        let check = |(split, Split { train, test }): (usize, &Split)| {
            let refuse = |flaw| Err(Error::Split { split, flaw });
            let mut all = [&train[..], test].concat();
            sort::indices(&mut all);
            if all.last().is_some_and(|&last| last >= self.weights.len()) {
                return refuse("names a row past the last");
            } else if !all.is_sorted_by(|a, b| a < b) {
                return refuse("names a row twice: its training and test rows must all differ");
            }
            let [train, test] = [train, test].map(|rows| {
                let mut rows = rows.clone();
                rows.retain(|&row| self.weights[row] > 0.0);
                sort::indices(&mut rows);
                rows
            });
            if train.is_empty() || test.is_empty() {
                return refuse("needs a row to train on and a row to test, with weights above 0");
            }
            Ok(Split { train, test })
        };
        if self.splits.is_empty() {
            return Err(Error::EmptySearch("split"));
        }
        self.splits.iter().enumerate().map(check).collect()
    }
}

/// What one setting predicted for the test rows, one split after another.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Predictions<'a, Y> {
    /// What was tried.
    pub setting: Setting,
    /// The rows. In a trial that is not full, those of some splits only.
    pub rows: &'a [usize],
    /// The class or number predicted for each.
    pub predicted: &'a [Y],
    /// The classes of all the rows, sorted. None in a regression.
    pub classes: &'a [Y],
    /// With two classes, f(x) for each row, positive for the later class. With more, a score for
    /// each class, one row after another: the pairs that it won, plus less than ±½ that rises with
    /// the sum of its f(x). None in a regression. Where there are `probabilities`, they take the place
    /// of all this: each class's own or, with two, the later one's less the earlier one's.
    pub scores: &'a [f64],
    /// The probability of each class, one row after another. Only the finalists of a classifier
    /// with probabilities have any.
    pub probabilities: &'a [f64],
}

/// Judges predictions. Higher is better.
pub type Score<'a, Y> = &'a (dyn Fn(&Predictions<'_, Y>) -> f64 + Sync);

/// The same, with a finer score for ties and near ties.
pub type Judge<'a, Y> = &'a (dyn Fn(&Predictions<'_, Y>) -> SelectionScore + Sync);

impl<Y> Predictions<'_, Y> {
    /// What every metric of classes follows from. `labels` are those of all the rows, and `number`
    /// gives each label its place among `count` classes.
    pub fn outcomes(
        &self,
        labels: &[Y],
        count: usize,
        number: impl Fn(&Y) -> u32,
    ) -> ClassOutcomes {
        let truth = self.rows.iter().map(|&row| number(&labels[row])).collect();
        let predicted = self.predicted.iter().map(&number).collect();
        let mut outcomes = ClassOutcomes::new(count, truth, predicted);
        let places: Vec<usize> = self.classes.iter().map(|class| number(class) as usize).collect();
        let has_probabilities = !self.probabilities.is_empty();
        let values = if has_probabilities { self.probabilities } else { self.scores };
        let mut all = vec![f64::NEG_INFINITY; count];
        let rows = values.chunks((values.len() / self.rows.len().max(1)).max(1));
        for (own, &truth) in rows.zip(&outcomes.truth) {
            let own = if let [score] = *own { &[-score, score] } else { own };
            places.iter().zip(own).for_each(|(&place, &value)| all[place] = value);
            outcomes.ranking.push(truth, &all);
            outcomes.likelihoods.extend(has_probabilities.then(|| all[truth as usize].max(0.0)));
        }
        outcomes
    }

    /// The mean of `term` over the rows and their predictions, by the rows' `weights`.
    pub(crate) fn mean(&self, weights: &[f64], term: impl Fn(usize, &Y) -> f64) -> f64 {
        let terms = self.rows.iter().zip(self.predicted);
        let sum: f64 = terms.map(|(&row, found)| weights[row] * term(row, found)).sum();
        sum / self.rows.iter().map(|&row| weights[row]).sum::<f64>()
    }
}
