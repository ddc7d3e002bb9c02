use mercer_linalg::sort;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

/// A random division of the rows, for stratified k-fold cross-validation.
#[doc(alias = "StratifiedKFold")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Folds {
    /// How many parts. With fewer rows than that, each row is one.
    pub count: usize,
    /// The same seed gives the same parts.
    pub seed: u64,
}

impl Folds {
    /// Divides `rows`, so that the parts' sizes differ by at most one, within each class too.
    pub fn split(&self, mut rows: Vec<usize>, class_of: impl Fn(usize) -> u32) -> Vec<Vec<usize>> {
        rows.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(self.seed));
        sort::by_key(&mut rows, |&row| class_of(row));
        let part = |first: usize| rows[first..].iter().copied().step_by(self.count).collect();
        (0..self.count.min(rows.len())).map(part).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_in_one_part_and_each_class_is_spread_evenly() {
        let parts = Folds { count: 5, seed: 1 }.split((0..23).collect(), |row| u32::from(row < 5));
        assert!(parts.iter().all(|part| part.iter().filter(|&&row| row < 5).count() == 1));
        assert_eq!(parts.iter().map(Vec::len).collect::<Vec<_>>(), [5, 5, 5, 4, 4]);
        let mut all = parts.concat();
        all.sort_unstable();
        assert_eq!(all, (0..23).collect::<Vec<_>>());
    }
}
