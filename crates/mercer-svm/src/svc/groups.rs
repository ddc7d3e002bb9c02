//! The training rows by class, and the problem that a pair of classes makes.

use mercer_data::Classes;

use crate::Error;
use crate::dual::{Dual, Example};

/// Each class's rows, with their weights.
pub(super) struct Groups(Vec<Vec<(usize, f64)>>);

impl Groups {
    pub(super) fn new<L: PartialOrd + Clone>(
        classes: &Classes<L>,
        labels: &[L],
        kept: &[usize],
        weights: &[f64],
    ) -> Result<Self, Error> {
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

    pub(super) fn rows_by_class(&self) -> Vec<u32> {
        self.0.iter().flatten().map(|&(row, _)| row as u32).collect()
    }

    pub(super) fn size_of(&self, (earlier, later): (usize, usize)) -> usize {
        self.0[earlier].len() + self.0[later].len()
    }

    /// The later class is the positive one.
    pub(super) fn dual(&self, (earlier, later): (usize, usize), costs: &[f64]) -> Dual {
        let negative = |&(row, weight): &(usize, f64)| Example {
            row,
            target: -1.0,
            lower: -costs[earlier] * weight,
            upper: 0.0,
        };
        let positive = |&(row, weight): &(usize, f64)| Example {
            row,
            target: 1.0,
            lower: 0.0,
            upper: costs[later] * weight,
        };
        let mut examples: Vec<_> = self.0[earlier]
            .iter()
            .map(negative)
            .chain(self.0[later].iter().map(positive))
            .collect();
        examples.sort_by_key(|example| example.row);
        Dual { examples, ..Dual::default() }
    }
}
