//! The distinct labels of a data set, sorted, so that nothing depends on the order of the rows.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::input::InputError;

/// A label that has no place in an order, such as NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the label of row {row} cannot be compared with the others: is it NaN?")]
pub struct UnorderedLabel {
    /// Its row, from 0.
    pub row: usize,
}

/// Distinct labels in rising order. A class's number is its place in that order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Classes<L>(Vec<L>);

impl<L: PartialOrd + Clone> Classes<L> {
    /// Collects the classes from (row, label) pairs.
    pub fn of<'a>(labels: impl IntoIterator<Item = (usize, &'a L)>) -> Result<Self, UnorderedLabel>
    where
        L: 'a,
    {
        let mut sorted = Vec::new();
        for (row, label) in labels {
            label.partial_cmp(label).ok_or(UnorderedLabel { row })?;
            sorted.push(label);
        }
        sorted.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        sorted.dedup();
        Ok(Self(sorted.into_iter().cloned().collect()))
    }

    /// The same for a classifier, which needs at least two.
    pub fn to_learn<'a>(
        labels: impl IntoIterator<Item = (usize, &'a L)>,
    ) -> Result<Self, InputError>
    where
        L: 'a,
    {
        let classes = Self::of(labels)?;
        match classes.0.len() {
            0 => Err(InputError::NoRows),
            1 => Err(InputError::OneClass),
            _ => Ok(classes),
        }
    }

    /// The number of the class that `label` belongs to.
    pub fn index_of(&self, label: &L) -> Option<usize> {
        self.0.binary_search_by(|class| class.partial_cmp(label).unwrap_or(Ordering::Less)).ok()
    }
}

impl<L> Classes<L> {
    /// The labels, by class number.
    pub fn labels(&self) -> &[L] {
        &self.0
    }
}

/// (0, 1), (0, 2), …, (1, 2), …: the order of the machines that take classes two at a time.
pub fn class_pairs(classes: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..classes).flat_map(move |earlier| (earlier + 1..classes).map(move |later| (earlier, later)))
}

/// The place of (`earlier`, `later`) among the [`class_pairs`].
#[inline]
pub fn pair_number(classes: usize, earlier: usize, later: usize) -> usize {
    earlier * (2 * classes - earlier - 1) / 2 + later - earlier - 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_has_the_number_of_its_place() {
        assert!(class_pairs(6).map(|(earlier, later)| pair_number(6, earlier, later)).eq(0..15));
    }

    #[test]
    fn classes_are_sorted_and_nan_is_refused() {
        let classes = Classes::of([3.0, -1.0, 3.0].iter().enumerate()).unwrap();
        assert_eq!(classes.labels(), [-1.0, 3.0]);
        assert_eq!((classes.index_of(&3.0), classes.index_of(&f64::NAN)), (Some(1), None));
        assert_eq!(Classes::of([1.0, f64::NAN].iter().enumerate()), Err(UnorderedLabel { row: 1 }));
    }
}
