//! The training rows by class, and the problem that a pair of classes makes.

use mercer_data::Classes;

use crate::dual::{Dual, Example};
use crate::{Error, Result};

/// Each class's rows, with their weights.
pub(super) struct Groups(Vec<Vec<(usize, f64)>>);

impl Groups {
    pub(super) fn new<L: PartialOrd + Clone>(
        classes: &Classes<L>,
        labels: &[L],
        kept: &[usize],
        weights: &[f64],
    ) -> Result<Self> {
        let mut groups = vec![Vec::new(); classes.labels().len()];
        for &row in kept {
            groups[classes.index_of(&labels[row]).ok_or(Error::NotTrainingData)?]
                .push((row, weights[row]));
        }
        Ok(Self(groups))
    }

    pub(super) fn total_weights(&self) -> Vec<f64> {
        self.0.iter().map(|rows| rows.iter().map(|(_, weight)| weight).sum()).collect()
    }

    pub(super) fn rows_by_class(&self) -> Vec<Vec<u32>> {
        self.0.iter().map(|rows| rows.iter().map(|&(row, _)| row as u32).collect()).collect()
    }

    pub(super) fn size_of(&self, (earlier, later): (usize, usize)) -> usize {
        self.0[earlier].len() + self.0[later].len()
    }

    /// The later class is the positive one.
    pub(super) fn dual(&self, (earlier, later): (usize, usize), costs: &[f64]) -> Dual {
        let examples = |class: usize, target: f64| {
            self.0[class].iter().map(move |&(row, weight)| {
                let bound = target * costs[class] * weight;
                Example { row, target, lower: bound.min(0.0), upper: bound.max(0.0) }
            })
        };
        let mut examples: Vec<_> = examples(earlier, -1.0).chain(examples(later, 1.0)).collect();
        // Two rising runs, which the standard sort only has to merge.
        examples.sort_by_key(|example| example.row);
        Dual { examples, ..Dual::default() }
    }
}
