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
        let counts = self.counts_of(class)?;
        let &(rest, own) = counts.last()?;
        Some(counts.into_iter().map(|(x, y)| (x / rest, y / own)).collect())
    }

    /// The precision-recall curve of `class`, if it has an AUC: (recall, precision) at each score,
    /// from the highest down.
    pub fn precision_recall_of(&self, class: usize) -> Option<Vec<(f64, f64)>> {
        let counts = self.counts_of(class)?;
        let all = counts.last()?.1;
        Some(counts[1..].iter().map(|(rest, own)| (own / all, own / (own + rest))).collect())
    }

    /// Σ (recallₙ − recallₙ₋₁) precisionₙ along that curve.
    pub fn average_precision_of(&self, class: usize) -> Option<f64> {
        let step = |(area, before), (recall, precision): (f64, f64)| {
            (area + (recall - before) * precision, recall)
        };
        Some(self.precision_recall_of(class)?.into_iter().fold((0.0, 0.0), step).0)
    }

    /// The calibration curve, if the scores are probabilities: (mean probability, share that came
    /// true) in so many `bins` of about equally many rows. It is that of the `positive` of two
    /// classes, or with more that of each row's most probable class.
    #[doc(alias = "reliability_diagram")]
    pub fn calibration(&self, positive: usize, bins: usize) -> Vec<(f64, f64)> {
        let forecast = |(row, &truth): (usize, &u32)| {
            let (class, probability) = match self.scores.as_slice() {
                [_, later] if positive == 0 => (0, 1.0 - later[row]),
                [_, later] => (1, later[row]),
                all => (all.iter().map(|scores| scores[row]).enumerate())
                    .max_by(|a, b| a.1.total_cmp(&b.1))?,
            };
            Some((probability, f64::from(truth as usize == class)))
        };
        let mut rows: Vec<_> = self.truth.iter().enumerate().filter_map(forecast).collect();
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut start, mut curve) = (0, Vec::new());
        for bin in 1..=bins {
            // Equal probabilities stay together, or the order of the rows would show.
            let Some(last) = (bin * rows.len() / bins).checked_sub(1) else { continue };
            let end = rows.partition_point(|row| row.0 <= rows[last].0).max(start);
            let rows = rows[std::mem::replace(&mut start, end)..end].iter();
            curve.extend(mean(rows.clone().map(|it| it.0)).zip(mean(rows.map(|it| it.1))));
        }
        curve
    }

    /// How many rows of the rest, and of `class`, reach each score. It starts with none.
    fn counts_of(&self, class: usize) -> Option<Vec<(f64, f64)>> {
        let mut rows: Vec<_> = self.rows_for(class).collect();
        rows.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let (mut rest, mut own, mut counts) = (0, 0, vec![(0.0, 0.0)]);
        for tied in rows.chunk_by(|a, b| a.0 == b.0) {
            let hits = tied.iter().filter(|row| row.1).count();
            (rest, own) = (rest + tied.len() - hits, own + hits);
            counts.push((rest as f64, own as f64));
        }
        (rest > 0 && own > 0).then_some(counts)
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

    #[test]
    fn a_calibration_curve_has_the_share_that_came_true_at_each_probability() {
        let mut ranking = Ranking::new(2);
        for (truth, p) in [(0, 0.25), (1, 0.25), (0, 0.25), (0, 0.25), (1, 0.875), (0, 0.625)] {
            ranking.push(truth, &[1.0 - p, p]);
        }
        assert_eq!(ranking.calibration(1, 3), [(0.25, 0.25), (0.75, 0.5)]);
        assert_eq!(ranking.calibration(0, 3), [(0.25, 0.5), (0.75, 0.75)]);
    }

    proptest! {
        #[test]
        fn average_precision_is_the_mean_precision_at_each_row_of_the_class(
            rows in prop::collection::vec((0..2u32, -3..3i8), 0..30),
            class in 0..2u32,
        ) {
            let mut ranking = Ranking::new(2);
            rows.iter().for_each(|&(truth, score)| ranking.push(truth, &[0.0, score.into()]));
            let sign = 2 * class as i8 - 1;
            let precision_at = |own: &(u32, i8)| {
                let above = rows.iter().filter(|row| sign * row.1 >= sign * own.1);
                mean(above.map(|row| f64::from(row.0 == class)))
            };
            let expected = mean(rows.iter().filter(|row| row.0 == class).filter_map(precision_at));
            if let Some(found) = ranking.average_precision_of(class as usize) {
                prop_assert!((found - expected.unwrap()).abs() < 1e-12);
            } else {
                prop_assert!(rows.iter().all(|row| row.0 == rows[0].0));
            }
        }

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
