use mercer_linalg::sort;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

/// A validation set: a stratified random share of the rows, kept from training.
#[doc(alias = "train_test_split")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Holdout {
    /// The share to hold out, between 0 and 1.
    pub fraction: f64,
    /// The same seed picks the same rows.
    pub seed: u64,
}

impl Holdout {
    /// Picks from `rows`, and returns the picks in rising order. Each class gives up its share, as
    /// near as whole rows allow, and keeps at least one row.
    pub fn pick(&self, mut rows: Vec<usize>, class_of: impl Fn(usize) -> u32) -> Vec<usize> {
        rows.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(self.seed));
        sort::by_key(&mut rows, |&row| class_of(row));
        let (mut picked, mut seen) = (Vec::new(), 0);
        for class in rows.chunk_by(|&a, &b| class_of(a) == class_of(b)) {
            // Rounding the running total lets small classes add up to their share together.
            let due = |rows: usize| (rows as f64 * self.fraction).round() as usize;
            let count = due(seen + class.len()).saturating_sub(due(seen));
            picked.extend(&class[..count.min(class.len() - 1)]);
            seen += class.len();
        }
        sort::indices(&mut picked);
        picked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_class_gives_its_share_and_keeps_a_row() {
        let class_of = |row| u32::from(row >= 80) + u32::from(row >= 100);
        let pick = |fraction, seed| Holdout { fraction, seed }.pick((0..101).collect(), class_of);
        let count =
            |rows: &[usize], class| rows.iter().filter(|&&row| class_of(row) == class).count();
        assert_eq!([0, 1, 2].map(|class| count(&pick(0.25, 1), class)), [20, 5, 0]);
        assert_eq!([0, 1, 2].map(|class| count(&pick(0.999, 1), class)), [79, 19, 0]);
        assert_eq!(pick(0.25, 1), pick(0.25, 1));
        assert_ne!(pick(0.25, 1), pick(0.25, 2));
    }
}
