//! Which classes were taken for which, and the scores that follow from those counts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mercer_linalg::sort;

use super::mean;

/// The confusion matrix. It holds only the cells that are not 0, so any number of classes fits.
///
/// True classes from `classes` up are those that the model does not know. Together they count as
/// one more class, the last, which is never predicted.
#[derive(Clone, Debug)]
pub struct Confusion {
    classes: usize,
    positive: usize,
    per_class: Vec<ClassCounts>,
    mistakes: BTreeMap<(usize, usize), usize>,
}

/// The counts of one class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClassCounts {
    /// The rows that are in it.
    pub actual: usize,
    /// The rows that are predicted to be.
    pub predicted: usize,
    /// The rows that are both: its true positives.
    pub right: usize,
}

impl ClassCounts {
    /// right / predicted, if the class is ever predicted.
    pub fn precision(self) -> Option<f64> {
        share(self.right, self.predicted)
    }

    /// right / actual, if the class has any rows.
    pub fn recall(self) -> Option<f64> {
        share(self.right, self.actual)
    }

    /// 2 right / (actual + predicted), if the class [occurs](Self::occurs).
    pub fn f1(self) -> Option<f64> {
        share(2 * self.right, self.actual + self.predicted)
    }

    /// Whether any row is in the class, or predicted to be.
    pub fn occurs(self) -> bool {
        self.actual + self.predicted > 0
    }
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Confusion {
    /// Counts (true class, predicted class) pairs.
    pub fn of(classes: usize, rows: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let (mut per_class, mut mistakes) =
            (vec![ClassCounts::default(); classes + 1], BTreeMap::new());
        for (truth, predicted) in rows {
            let [truth, predicted] = [truth, predicted].map(|class| classes.min(class as usize));
            per_class[truth].actual += 1;
            per_class[predicted].predicted += 1;
            if truth == predicted && truth < classes {
                per_class[truth].right += 1;
            } else {
                *mistakes.entry((truth, predicted)).or_default() += 1;
            }
        }
        per_class.pop_if(|unknown| !unknown.occurs());
        Self { classes, positive: 1, per_class, mistakes }
    }

    /// Of two classes, makes `class` the one of interest, in place of the later.
    pub fn with_positive(self, class: usize) -> Self {
        Self { positive: class.min(1), ..self }
    }

    /// One for each class, and one more if any rows are of [unknown](Self::unknown) classes.
    pub fn class_counts(&self) -> &[ClassCounts] {
        &self.per_class
    }

    /// How many rows are of a class that the model does not know.
    pub fn unknown(&self) -> usize {
        self.per_class.get(self.classes).map_or(0, |counts| counts.actual)
    }

    /// How many rows of class `truth` were predicted to be in `predicted`.
    pub fn count(&self, truth: usize, predicted: usize) -> usize {
        match self.per_class.get(truth) {
            Some(counts) if truth == predicted => counts.right,
            _ => self.mistakes.get(&(truth, predicted)).copied().unwrap_or(0),
        }
    }

    /// (true class, predicted class, rows) for each kind of mistake, the commonest first.
    pub fn mistakes(&self) -> Vec<(usize, usize, usize)> {
        let cells = self.mistakes.iter();
        let mut cells: Vec<_> = cells.map(|(&(truth, said), &rows)| (truth, said, rows)).collect();
        sort::by_key(&mut cells, |cell| Reverse(cell.2));
        cells
    }

    /// The known class with the most rows; of several, the earliest.
    pub fn commonest(&self) -> usize {
        (0..self.classes).min_by_key(|&class| Reverse(self.per_class[class].actual)).unwrap_or(0)
    }

    /// The share of rows that are right.
    pub fn accuracy(&self) -> Option<f64> {
        let sum = |count: fn(&ClassCounts) -> usize| self.per_class.iter().map(count).sum();
        share(sum(|counts| counts.right), sum(|counts| counts.actual))
    }

    /// The mean recall of the classes that have rows.
    pub fn balanced_accuracy(&self) -> Option<f64> {
        mean(self.per_class.iter().filter_map(|counts| counts.recall()))
    }

    /// `score` of the positive of two classes. With more, its mean over those that occur, in which a
    /// score that does not exist counts as 0.
    pub fn overall(&self, score: fn(ClassCounts) -> Option<f64>) -> Option<f64> {
        if self.classes == 2 {
            return score(self.per_class[self.positive]);
        }
        let occurring = self.per_class.iter().filter(|counts| counts.occurs());
        mean(occurring.map(|&counts| score(counts).unwrap_or(0.0)))
    }
}
