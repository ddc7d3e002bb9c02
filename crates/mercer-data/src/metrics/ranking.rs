//! How well scores put a class's rows above the rest, whatever the threshold.
//!
//! The area under the ROC curve is P(s⁺ > s⁻) + ½ P(s⁺ = s⁻), for the scores s⁺ of a random row of
//! the class and s⁻ of a random other row.

use super::mean;
use crate::class_pairs;
use crate::input::InputError;

/// Some rows' true classes, with their score for each class.
#[derive(Clone, Debug)]
pub struct Ranking {
    truth: Vec<u32>,
    /// By class, then by row. Of two classes, the earlier has none.
    scores: Vec<Vec<f64>>,
}

impl Ranking {
    /// No rows yet.
    pub fn new(classes: usize) -> Self {
        Self { truth: Vec::new(), scores: vec![Vec::new(); classes] }
    }

    /// Adds a row, with a score or a probability for each class. Higher means more likely.
    pub fn push(&mut self, truth: u32, scores: &[f64]) {
        assert_eq!(scores.len(), self.scores.len(), "a score for each class");
        self.truth.push(truth);
        for class in self.ranked() {
            self.scores[class].push(scores[class]);
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.truth.len()
    }

    /// The AUC of the later of two classes. With more, the mean of those that have one.
    pub fn auc(&self) -> Option<f64> {
        mean(self.ranked().filter_map(|class| self.auc_of(class)))
    }

    /// The AUC of `class` against the rest, if it and the rest both have rows.
    pub fn auc_of(&self, class: usize) -> Option<f64> {
        let mut own: Vec<_> = self.rows_for(class).filter(|row| row.1).map(|row| row.0).collect();
        own.sort_unstable_by(f64::total_cmp);
        let share_above = |score: f64| {
            let below = own.partition_point(|&own| own < score);
            let not_above = own.partition_point(|&own| own <= score);
            1.0 - (below + not_above) as f64 / (2 * own.len()) as f64
        };
        let rest = self.rows_for(class).filter(|row| !row.1 && !own.is_empty());
        mean(rest.map(|row| share_above(row.0)))
    }

    /// The ROC curve of `class`, if it has an AUC: (the share of the rest, the share of its own
    /// rows) that reach each score, from (0, 0) to (1, 1).
    pub fn curve_of(&self, class: usize) -> Option<Vec<(f64, f64)>> {
        let mut rows: Vec<_> = self.rows_for(class).collect();
        rows.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let (mut rest, mut own, mut counts) = (0, 0, vec![(0, 0)]);
        for tied in rows.chunk_by(|a, b| a.0 == b.0) {
            let hits = tied.iter().filter(|row| row.1).count();
            (rest, own) = (rest + tied.len() - hits, own + hits);
            counts.push((rest, own));
        }
        let shares = |(x, y): (usize, usize)| (x as f64 / rest as f64, y as f64 / own as f64);
        (rest > 0 && own > 0).then(|| counts.into_iter().map(shares).collect())
    }

    fn ranked(&self) -> std::ops::Range<usize> {
        usize::from(self.scores.len() == 2)..self.scores.len()
    }

    /// Each row's score for `class`, and whether it is in it.
    fn rows_for(&self, class: usize) -> impl Iterator<Item = (f64, bool)> {
        let (scores, sign) = match self.scores.as_slice() {
            [_, later] if class == 0 => (later.as_slice(), -1.0),
            all => (all.get(class).map_or(&[][..], Vec::as_slice), 1.0),
        };
        let rows = scores.iter().zip(&self.truth);
        rows.map(move |(score, &truth)| (sign * score, truth as usize == class))
    }
}

/// One-vs-rest scores from one-vs-one scores, which are positive for the later of [`class_pairs`].
///
/// Two classes get −s and s. With more, a class gets the number of pairs that it wins, plus
/// t / 3(|t| + 1) for the total t of the scores in its favour, which only breaks ties.
pub fn against_the_rest(classes: usize, pair_scores: &[f64]) -> Result<Vec<f64>, InputError> {
    let (expected, found) = (classes * classes.saturating_sub(1) / 2, pair_scores.len());
    if found != expected {
        return Err(InputError::PerClass { what: "scores of pairs", classes, expected, found });
    } else if let [score] = *pair_scores {
        return Ok(vec![-score, score]);
    }
    let (mut wins, mut totals) = (vec![0.0; classes], vec![0.0; classes]);
    for ((earlier, later), &score) in class_pairs(classes).zip(pair_scores) {
        wins[if score > 0.0 { later } else { earlier }] += 1.0;
        totals[earlier] -= score;
        totals[later] += score;
    }
    let combine = |(wins, total): (f64, f64)| wins + total / (3.0 * (total.abs() + 1.0));
    Ok(wins.into_iter().zip(totals).map(combine).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_auc_is_the_share_of_pairs_in_order_and_the_area_under_the_curve(
            rows in prop::collection::vec((0..2u32, -3..3i8), 0..30),
        ) {
            let mut ranking = Ranking::new(2);
            rows.iter().for_each(|&(truth, score)| ranking.push(truth, &[0.0, score.into()]));
            let of = |class| rows.iter().filter(move |row| row.0 == class).map(|row| row.1);
            let order = |own: i8| of(0).map(move |rest| f64::from((own - rest).signum() + 1) / 2.0);
            let expected = mean(of(1).flat_map(order));
            let area = |curve: Vec<(f64, f64)>| {
                curve.windows(2).map(|ends| (ends[1].0 - ends[0].0) * (ends[0].1 + ends[1].1) / 2.0).sum()
            };
            for found in [ranking.auc(), ranking.auc_of(0), ranking.curve_of(1).map(area)] {
                prop_assert_eq!(found.is_some(), expected.is_some());
                prop_assert!((found.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 1e-12);
            }
        }
    }
}
