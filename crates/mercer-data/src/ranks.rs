//! A number's rank among the training values, and its piecewise linear encoding.
//!
//! Gorishniy, Rubachev and Babenko, "On embeddings for numerical features in tabular deep
//! learning" (2022).

use mercer_linalg::sort;

crate::checked_serde! {
    /// A column's empirical distribution function, kept at some quantiles and linear between them.
    #[doc(alias("QuantileTransformer", "KBinsDiscretizer", "PLE"))]
    #[derive(Clone, Debug, PartialEq)]
    pub struct Ranks {
        knots: Vec<f64>,
        /// The share of the values below each knot, and half of those at it.
        shares: Vec<f64>,
    }
}

impl Ranks {
    /// Cuts finite `values` into at most so many `pieces`, with about as many values in each.
    pub fn of(mut values: Vec<f64>, pieces: usize) -> Self {
        sort::values(&mut values);
        Self::of_sorted(&values, pieces)
    }

    /// The same for values that rise. If there are few distinct ones, each is a knot.
    pub fn of_sorted(values: &[f64], pieces: usize) -> Self {
        let (count, pieces) = (values.len(), pieces.max(1));
        let runs = values.chunk_by(|a, b| a == b);
        let (mut runs_left, mut pieces_left) = (runs.clone().count(), pieces + 1);
        let (mut knots, mut shares, mut below, mut due) = (Vec::new(), Vec::new(), 0, 0);
        for run in runs {
            let end = below + run.len();
            if runs_left <= pieces_left || (end > due && pieces_left > 1) {
                knots.push(run[0]);
                shares.push((below + end) as f64 / (2 * count) as f64);
                pieces_left -= 1;
                // What is left is shared anew, so a frequent value costs only one knot.
                due = end + (count - end).saturating_sub(1) / pieces_left.max(1);
            }
            (below, runs_left) = (end, runs_left - 1);
        }
        if count == 0 {
            Self { knots: vec![0.0], shares: vec![0.5] }
        } else {
            Self { knots, shares }
        }
    }

    /// The ends of the pieces, rising. There is at least one.
    pub fn knots(&self) -> &[f64] {
        &self.knots
    }

    /// How many pieces there are. A constant has none.
    pub fn pieces(&self) -> usize {
        self.knots.len() - 1
    }

    /// How many whole pieces lie below `value`, and the share of the next one that does. Past the
    /// ends it is as at them.
    #[inline]
    pub fn locate(&self, value: f64) -> (usize, f64) {
        let Some(last) = self.pieces().checked_sub(1) else { return (0, 0.0) };
        let piece = self.knots[1..=last].partition_point(|&knot| knot <= value);
        // Halves, since the difference of two large values can overflow.
        let [low, high, value] =
            [self.knots[piece], self.knots[piece + 1], value].map(|it| it / 2.0);
        (piece, if value >= high { 1.0 } else { ((value - low) / (high - low)).max(0.0) })
    }

    /// The share of the training values below `value`, between 0 and 1.
    #[inline]
    pub fn rank(&self, value: f64) -> f64 {
        let (piece, part) = self.locate(value);
        let low = self.shares[piece];
        self.shares.get(piece + 1).map_or(low, |high| low + part * (high - low))
    }

    fn is_consistent(&self) -> bool {
        !self.knots.is_empty()
            && self.knots.len() == self.shares.len()
            && self.knots.is_sorted_by(|a, b| a < b)
            && self.knots.iter().chain(&self.shares).all(|it| it.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_values_are_cut_evenly_and_rank_by_their_share() {
        let ranks = Ranks::of((0..=100).rev().map(f64::from).collect(), 4);
        assert_eq!(ranks.knots(), [0.0, 25.0, 50.0, 75.0, 100.0]);
        assert_eq!([-9.0, 30.0, 900.0].map(|it| ranks.locate(it)), [(0, 0.0), (1, 0.2), (3, 1.0)]);
        assert!((ranks.rank(30.0) - 30.5 / 101.0).abs() < 1e-15);
    }

    #[test]
    fn a_frequent_value_costs_one_knot_and_a_constant_has_no_pieces() {
        let values = [vec![0.0; 1000], (1..=9).map(f64::from).collect()].concat();
        assert_eq!(Ranks::of(values, 3).knots(), [0.0, 3.0, 6.0, 9.0]);
        for values in [vec![], vec![7.0; 3]] {
            let ranks = Ranks::of(values, 8);
            assert_eq!((ranks.pieces(), ranks.locate(1.0), ranks.rank(1.0)), (0, (0, 0.0), 0.5));
        }
    }
}
