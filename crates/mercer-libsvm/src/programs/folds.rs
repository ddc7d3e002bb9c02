//! Cross-validation, on folds that are drawn as the originals draw them on Linux.
//!
//! They shuffle with C's `rand()` and never seed it. With the same numbers we get the same folds,
//! so a search for C and γ finds the same scores and the same winner.

use std::collections::{HashMap, VecDeque};

use mercer_linalg::MatrixView;
use mercer_linalg::threads::par_flat_map;

use super::examples::{Rows, classes_in_order, whole_labels};
use super::program::Console;
use crate::Error;

/// A prediction for each of some rows.
type Predictions = Result<Vec<f64>, Error>;

/// The rows that each fold holds out.
pub(crate) struct Folds(Vec<Vec<usize>>);

impl Folds {
    pub(crate) fn new(
        y: &[f64],
        count: usize,
        is_stratified: bool,
        log: &mut Console<'_>,
    ) -> Result<Self, Error> {
        let rows = y.len();
        if rows < 2 {
            return Err(Error::failed("cross-validation needs at least two rows"));
        } else if count > rows {
            writeln!(log.err, "WARNING: there are only {rows} rows, so each is a fold of its own")?;
        }
        Ok(match is_stratified && count < rows {
            true => Self::stratified(&whole_labels(y), count),
            false => Self::split(vec![(0..rows).collect()], count.min(rows)),
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The most folds that are fitted at once. One on each thread keeps them busy on small problems.
    pub(crate) fn workers(&self) -> usize {
        rayon::current_num_threads().min(self.len())
    }

    /// Each row's prediction by a model that did not see it. `predict` gets its fold's entry of
    /// `states`, the rows to learn from and those to predict. What it prints comes out in order.
    pub(crate) fn cross_validate<S: Send>(
        &self,
        Rows { x, y }: Rows<'_>,
        states: &mut [S],
        log: &mut Console<'_>,
        predict: impl Fn(&mut S, Rows<'_>, MatrixView<'_>, &mut Console<'_>) -> Predictions + Sync,
    ) -> Predictions {
        let run = |(fold, state): (usize, &mut S)| {
            let (seen, mut out, mut err) = (self.training_rows(fold), Vec::new(), Vec::new());
            // Where each row is its own class, one fold gets them all, and none can be right.
            if seen.is_empty() || self.0[fold].is_empty() {
                return (Ok(Vec::new()), out, err);
            }
            let y: Vec<f64> = seen.iter().map(|&row| y[row]).collect();
            let (train, test) = (x.select_rows(&seen), x.select_rows(&self.0[fold]));
            let log = &mut Console { out: &mut out, err: &mut err };
            (predict(state, Rows { x: train.view(), y: &y }, test.view(), log), out, err)
        };
        let size = self.len().div_ceil(self.workers());
        let tasks = states.chunks_mut(size).enumerate();
        let done = par_flat_map(tasks, |(task, own)| (task * size..).zip(own).map(run).collect());

        let mut predicted = vec![f64::NAN; y.len()];
        for (rows, (values, out, err)) in self.0.iter().zip(done) {
            rows.iter().zip(values?).for_each(|(&row, value)| predicted[row] = value);
            log.err.write_all(&err)?;
            log.out.write_all(&out)?;
        }
        Ok(predicted)
    }

    /// Equal shares of each class. A fold is empty if no class has enough rows to reach it.
    fn stratified(labels: &[i32], count: usize) -> Self {
        let places: HashMap<i32, usize> = classes_in_order(labels).into_iter().zip(0..).collect();
        let mut groups = vec![Vec::new(); places.len()];
        labels.iter().enumerate().for_each(|(row, label)| groups[places[label]].push(row));
        Self::split(groups, count)
    }

    fn split(groups: Vec<Vec<usize>>, count: usize) -> Self {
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
    fn training_rows(&self, fold: usize) -> Vec<usize> {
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
