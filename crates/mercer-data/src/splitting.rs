//! Grouped and time-series splits, which prevent leakage: a model that has seen a patient's other
//! visits, or tomorrow's prices, scores better than it will in use.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use mercer_linalg::sort;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::{Folds, Holdout};

/// Rows to fit, and other rows to score the fit on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Split {
    /// The rows to fit.
    pub train: Vec<usize>,
    /// The rows to score.
    pub test: Vec<usize>,
}

impl Split {
    /// Holds out each of `folds` in turn, and trains on the others.
    pub fn of_folds(folds: &[Vec<usize>]) -> Vec<Self> {
        let without = |held: usize| Self {
            train: [folds[..held].concat(), folds[held + 1..].concat()].concat(),
            test: folds[held].clone(),
        };
        (0..folds.len()).map(without).collect()
    }
}

/// The groups and times that a split must respect. With neither, splits are random and stratified
/// by class. The rows of its splits are in rising order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SplitConstraints {
    /// Each row's group. No group has rows on both sides of a split.
    pub groups: Option<Vec<u32>>,
    /// Each row's time. Every training row is earlier than every test row.
    pub times: Option<Vec<f64>>,
}

impl SplitConstraints {
    /// Holds out about the given share of `rows`: the latest, if they have times.
    pub fn hold_out(
        &self,
        holdout: Holdout,
        rows: &[usize],
        class_of: impl Fn(usize) -> u32,
    ) -> Split {
        let due = (rows.len() as f64 * holdout.fraction).round() as usize;
        let test = match (&self.times, &self.groups) {
            (Some(times), _) => {
                let rows = by_time(rows, times);
                rows[cut(&rows, times, rows.len().saturating_sub(due))..].to_vec()
            }
            (None, Some(groups)) => {
                let mut test = Vec::new();
                for group in shuffled_groups(rows, groups, holdout.seed) {
                    let is_nearer = 2 * test.len() + group.len() <= 2 * due;
                    if is_nearer && test.len() + group.len() < rows.len() {
                        test.extend(group);
                    }
                }
                test
            }
            (None, None) => holdout.pick(rows.to_vec(), class_of),
        };
        self.around(rows, test)
    }

    /// The splits of a cross-validation. With times, each part but the earliest is scored by a fit
    /// to all that came before it. A split with an empty side is left out.
    pub fn cross(
        &self,
        folds: Folds,
        rows: &[usize],
        class_of: impl Fn(usize) -> u32,
    ) -> Vec<Split> {
        let count = folds.count.min(rows.len()) + usize::from(self.times.is_some());
        let parts = self.parts(Folds { count, ..folds }, rows, class_of);
        let splits = parts.into_iter().map(|test| self.around(rows, test));
        splits.filter(|split| !split.train.is_empty() && !split.test.is_empty()).collect()
    }

    /// Each row's part among so many `folds`, if there are groups or times.
    pub fn fold_of_each_row(&self, folds: Folds, classes: &[u32]) -> Option<Vec<u32>> {
        // A group outranks the time here, since every part is fitted to all the others.
        let times = self.times.clone().filter(|_| self.groups.is_none());
        let constraints = Some(Self { groups: self.groups.clone(), times })
            .filter(|constraints| *constraints != Self::default())?;
        let mut numbers = vec![0; classes.len()];
        let parts = constraints.parts(folds, &Vec::from_iter(0..classes.len()), |row| classes[row]);
        (0..)
            .zip(parts)
            .for_each(|(part, rows)| rows.into_iter().for_each(|row| numbers[row] = part));
        Some(numbers)
    }

    /// Divides `rows` into parts of about equal size: spans of time, or whole groups.
    fn parts(
        &self,
        folds: Folds,
        rows: &[usize],
        class_of: impl Fn(usize) -> u32,
    ) -> Vec<Vec<usize>> {
        match (&self.times, &self.groups) {
            (Some(times), _) => {
                let rows = by_time(rows, times);
                let edge = |part| cut(&rows, times, part * rows.len() / folds.count);
                (0..folds.count).map(|part| rows[edge(part)..edge(part + 1)].to_vec()).collect()
            }
            (None, Some(groups)) => {
                let mut groups = shuffled_groups(rows, groups, folds.seed);
                sort::by_key(&mut groups, |group| Reverse(group.len()));
                assign_groups(groups, folds.count, class_of)
            }
            (None, None) => folds.split(rows.to_vec(), class_of),
        }
    }

    /// `test`, with all of `rows` that may be fitted to predict it.
    fn around(&self, rows: &[usize], mut test: Vec<usize>) -> Split {
        sort::indices(&mut test);
        let mut training = rows.to_vec();
        training.retain(|row| test.binary_search(row).is_err());
        if let Some(times) = &self.times {
            let start = test.iter().map(|&row| times[row]).fold(f64::INFINITY, f64::min);
            training.retain(|&row| times[row] < start);
        }
        if let Some(groups) = &self.groups {
            let tested: HashSet<u32> = test.iter().map(|&row| groups[row]).collect();
            training.retain(|&row| !tested.contains(&groups[row]));
        }
        sort::indices(&mut training);
        Split { train: training, test }
    }
}

fn by_time(rows: &[usize], times: &[f64]) -> Vec<usize> {
    let mut rows = rows.to_vec();
    sort::by_key(&mut rows, |&at| times[at]);
    rows
}

/// The position nearest to `wanted` that parts no two rows of the same time.
fn cut(rows: &[usize], times: &[f64], wanted: usize) -> usize {
    let Some(time) = rows.get(wanted).map(|&row| times[row]) else { return rows.len() };
    let before = rows.partition_point(|&row| times[row] < time);
    let after = rows.partition_point(|&row| times[row] <= time);
    if wanted - before <= after - wanted { before } else { after }
}

fn shuffled_groups(rows: &[usize], groups: &[u32], seed: u64) -> Vec<Vec<usize>> {
    let mut members = BTreeMap::<u32, Vec<usize>>::new();
    rows.iter().for_each(|&row| members.entry(groups[row]).or_default().push(row));
    let mut members: Vec<_> = members.into_values().collect();
    members.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    members
}

/// Gives each group to the part that has the fewest rows of its classes so far.
fn assign_groups(
    groups: Vec<Vec<usize>>,
    count: usize,
    class_of: impl Fn(usize) -> u32,
) -> Vec<Vec<usize>> {
    let mut parts = vec![(Vec::new(), BTreeMap::<u32, usize>::new()); count.min(groups.len())];
    for group in groups {
        let crowding = |(rows, classes): &&mut (Vec<usize>, BTreeMap<u32, usize>)| {
            let alike = group.iter().filter_map(|&row| classes.get(&class_of(row)));
            (alike.sum::<usize>(), rows.len())
        };
        if let Some((rows, classes)) = parts.iter_mut().min_by_key(crowding) {
            group.iter().for_each(|&row| *classes.entry(class_of(row)).or_default() += 1);
            rows.extend(group);
        }
    }
    parts.into_iter().map(|part| part.0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FOLDS: Folds = Folds { count: 4, seed: 3 };

    fn splits(constraints: &SplitConstraints) -> Vec<Split> {
        let (rows, class_of) = (Vec::from_iter(0..120), |row| u32::from(row % 24 < 8));
        let mut splits = constraints.cross(FOLDS, &rows, class_of);
        splits.push(constraints.hold_out(Holdout { fraction: 0.25, seed: 3 }, &rows, class_of));
        splits
    }

    #[test]
    fn no_group_is_on_both_sides_and_the_classes_are_spread() {
        let constraints =
            SplitConstraints { groups: Some((0..120).map(|row| row % 24).collect()), times: None };
        let splits = splits(&constraints);
        for Split { train: training, test } in &splits {
            assert_eq!((training.len(), test.len()), (90, 30));
            assert!(training.iter().all(|a| test.iter().all(|b| a % 24 != b % 24)));
        }
        let rare = |split: &Split| split.test.iter().filter(|&row| row % 24 < 8).count();
        assert_eq!(splits[..4].iter().map(rare).collect::<Vec<_>>(), [10; 4]);
    }

    #[test]
    fn only_the_past_is_fitted_and_equal_times_stay_together() {
        let time = |row: usize| ((119 - row) / 3) as f64;
        let splits =
            splits(&SplitConstraints { groups: None, times: Some((0..120).map(time).collect()) });
        let sizes: Vec<_> = splits.iter().map(|s| (s.train.len(), s.test.len())).collect();
        assert_eq!(sizes, [(24, 24), (48, 24), (72, 24), (96, 24), (90, 30)]);
        for Split { train: training, test } in &splits {
            assert!(training.iter().all(|&a| test.iter().all(|&b| time(a) < time(b))));
        }
    }

    #[test]
    fn with_both_the_past_of_a_tested_group_is_not_fitted() {
        let groups = Some((0..120).map(|row| row / 20).collect());
        let constraints =
            SplitConstraints { groups, times: Some((0..120).map(f64::from).collect()) };
        let expected = Split { train: (0..80).collect(), test: (90..120).collect() };
        assert_eq!(splits(&constraints).pop(), Some(expected));
    }
}
