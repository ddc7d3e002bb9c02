//! The folds of `-v`, drawn as the originals draw them on Linux.
//!
//! They shuffle with C's `rand()` and never seed it. With the same numbers we get the same folds,
//! so a search for C and γ finds the same scores and the same winner.

use std::collections::{HashMap, VecDeque};

use crate::examples::classes_in_order;

/// The rows that each fold holds out.
pub(crate) struct Folds(pub(crate) Vec<Vec<usize>>);

impl Folds {
    /// Equal shares of all the rows.
    pub(crate) fn plain(rows: usize, count: usize) -> Self {
        Self::dealt(vec![(0..rows).collect()], count)
    }

    /// Equal shares of each class. A fold is empty if no class has enough rows to reach it.
    pub(crate) fn stratified(labels: &[i32], count: usize) -> Self {
        let places: HashMap<i32, usize> = classes_in_order(labels).into_iter().zip(0..).collect();
        let mut groups = vec![Vec::new(); places.len()];
        labels.iter().enumerate().for_each(|(row, label)| groups[places[label]].push(row));
        Self::dealt(groups, count)
    }

    fn dealt(groups: Vec<Vec<usize>>, count: usize) -> Self {
        let (mut random, mut folds) = (Rand::unseeded(), vec![Vec::new(); count]);
        for mut rows in groups {
            let size = rows.len();
            (0..size).for_each(|place| rows.swap(place, place + random.next() % (size - place)));
            for (number, fold) in folds.iter_mut().enumerate() {
                fold.extend(&rows[number * size / count..(number + 1) * size / count]);
            }
        }
        Self(folds)
    }

    /// The rows of all other folds.
    pub(crate) fn training_rows(&self, fold: usize) -> Vec<usize> {
        self.0[..fold].iter().chain(&self.0[fold + 1..]).flatten().copied().collect()
    }
}

/// The sequence of the GNU C library's `rand()`: rₙ = rₙ₋₃₁ + rₙ₋₃, less its lowest bit.
struct Rand(VecDeque<u32>);

impl Rand {
    fn unseeded() -> Self {
        let lehmer = std::iter::successors(Some(1u64), |r| Some(r * 16807 % 0x7fff_ffff));
        let mut random = Self(lehmer.take(31).map(|r| r as u32).collect());
        random.0.rotate_left(3);
        (0..310).for_each(|_| _ = random.next());
        random
    }

    fn next(&mut self) -> usize {
        self.0[0] = self.0[0].wrapping_add(self.0[28]);
        self.0.rotate_left(1);
        (self.0[30] >> 1) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_are_those_of_glibc() {
        let mut random = Rand::unseeded();
        assert_eq!([(); 3].map(|()| random.next()), [1804289383, 846930886, 1681692777]);
    }

    #[test]
    fn every_row_is_held_out_once_and_each_class_is_shared_evenly() {
        let labels: Vec<i32> = (0..40).map(|row| i32::from(row % 4 == 0)).collect();
        let folds = Folds::stratified(&labels, 5);
        for (number, fold) in folds.0.iter().enumerate() {
            assert_eq!((fold.len(), fold.iter().filter(|&&row| labels[row] == 1).count()), (8, 2));
            let mut rows = [fold.clone(), folds.training_rows(number)].concat();
            rows.sort_unstable();
            assert!(rows.into_iter().eq(0..40));
        }
    }
}
