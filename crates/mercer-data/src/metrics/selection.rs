//! Model selection.
//!
//! A score that counts rows, such as accuracy, moves in steps. On imbalanced classes it can be the
//! same for a model that has learnt nothing as for one that ranks the rows well. So among the
//! scores that chance could have put first, a finer one decides.

use std::cmp::Ordering;

use mercer_linalg::sort;

/// A near tie, in standard errors of a score. Two models that are scored on the same rows share
/// most of their mistakes, so their difference is more precise than either score.
const NEAR: f64 = 0.25;

/// A score, with what decides ties and near ties. Higher is better, and NaN is the worst.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SelectionScore {
    /// The metric.
    pub score: f64,
    /// How far below this score another may be, and still tie with it.
    pub margin: f64,
    /// A finer score, such as the AUC.
    pub tie_break: f64,
}

impl From<f64> for SelectionScore {
    /// With no finer score.
    fn from(score: f64) -> Self {
        Self { score, margin: 0.0, tie_break: 0.0 }
    }
}

impl SelectionScore {
    /// That of a `score` which is a share of so many `rows`.
    pub fn of_share(score: f64, rows: f64, tie_break: Option<f64>) -> Self {
        let margin = NEAR * (score * (1.0 - score) / rows).max(0.0).sqrt();
        tie_break.map_or(score.into(), |tie_break| Self { score, margin, tie_break })
    }

    /// That of a score which is a share of rows, and else 0.
    pub fn standard_error(&self) -> f64 {
        self.margin / NEAR
    }

    /// Sorts `items` from the best down. Those that are equal in both scores keep their order.
    pub fn rank<T>(items: &mut [T], key: impl Fn(&T) -> Self) {
        let by_tie_break = |a: &T, b: &T| falling(key(a).tie_break, key(b).tie_break);
        sort::by(items, |a, b| falling(key(a).score, key(b).score).then(by_tie_break(a, b)));
        let Some(top) = items.first().map(&key) else { return };
        let tied = items.partition_point(|item| key(item).score >= top.score - top.margin);
        sort::by(&mut items[..tied], by_tie_break);
    }
}

fn falling(a: f64, b: f64) -> Ordering {
    b.partial_cmp(&a).unwrap_or(a.is_nan().cmp(&b.is_nan()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_finer_score_decides_only_near_the_top() {
        // The standard error of 90% of 900 rows is 1%.
        let mut items = [(f64::NAN, 1.0), (0.89, 0.9), (0.9, 0.6), (0.898, 0.8), (0.9, 0.7)];
        SelectionScore::rank(&mut items, |&(score, finer)| {
            SelectionScore::of_share(score, 900.0, Some(finer))
        });
        assert_eq!(items.map(|item| item.1), [0.8, 0.7, 0.6, 0.9, 1.0]);
    }
}
