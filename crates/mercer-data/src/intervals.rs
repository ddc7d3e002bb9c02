//! Conformal prediction intervals, from a regression's out-of-fold residuals.
//!
//! A row's nonconformity is |y − ŷ| / s(ŷ), where s is the mean size of the residuals at similar
//! predictions. The interval is ŷ ± q s(ŷ), and q is the ⌈(n + 1) coverage⌉-th least of n such scores.
//! Lei and others, "Distribution-free predictive inference for regression" (2018), section 5.2.

use mercer_linalg::sort;

use crate::metrics::mean;

/// s is measured in bins of at least so many rows, and is linear between their centres.
const BIN_ROWS: usize = 100;
const MOST_BINS: usize = 20;
const MOST_QUANTILES: usize = 2000;

crate::checked_serde! {
    /// How far the truth lies from a regression's predictions.
    #[derive(Clone, Debug)]
    pub struct Intervals {
        /// (ŷ, s), by rising ŷ.
        spreads: Vec<(f64, f64)>,
        /// The highest nonconformity in each of equally large runs of the sorted rows.
        quantiles: Vec<f64>,
        rows: usize,
        is_never_negative: bool,
    }
}

impl Intervals {
    /// Learns from rows that were each `predicted` by a model that never saw them, if there are any.
    pub fn fit(truth: &[f64], predicted: &[f64]) -> Option<Self> {
        let residual = |(truth, &said): (&f64, &f64)| (said, (truth - said).abs());
        let mut rows = Vec::from_iter(truth.iter().zip(predicted).map(residual));
        sort::by_key(&mut rows, |it| it.0);
        let (count, bins) = (rows.len(), (rows.len() / BIN_ROWS).clamp(1, MOST_BINS));
        // A bin with no errors must not make every other row's score infinite.
        let least = (mean(rows.iter().map(|row| row.1))? / 100.0).max(f64::MIN_POSITIVE);
        let spread = |bin: usize| {
            let rows = &rows[bin * count / bins..(bin + 1) * count / bins];
            Some((rows[rows.len() / 2].0, mean(rows.iter().map(|row| row.1))?.max(least)))
        };
        let spreads: Vec<_> = (0..bins).filter_map(spread).collect();

        let mut scores = Vec::from_iter(rows.iter().map(|row| row.1 / spread_at(&spreads, row.0)));
        sort::values(&mut scores);
        let kept = count.min(MOST_QUANTILES);
        let quantiles = (1..=kept).map(|run| scores[(run * count).div_ceil(kept) - 1]).collect();
        let is_never_negative = truth.iter().all(|&value| value >= 0.0);
        let intervals = Self { spreads, quantiles, rows: count, is_never_negative };
        Some(intervals).filter(Self::is_consistent)
    }

    /// The number of residuals.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// What gives a prediction's lower and upper end, between which this share of new rows lie. None
    /// if there were too few residuals for that `coverage`.
    pub fn covering(&self, coverage: f64) -> Option<impl Fn(f64) -> [f64; 2]> {
        let (rows, kept) = (self.rows as f64, self.quantiles.len() as f64);
        let rank = ((rows + 1.0) * coverage).ceil();
        let quantile =
            *self.quantiles.get(((rank * kept / rows).ceil() as usize).checked_sub(1)?)?;
        let floor = if self.is_never_negative { 0.0 } else { f64::NEG_INFINITY };
        Some(move |prediction: f64| {
            let reach = quantile * spread_at(&self.spreads, prediction);
            [prediction - reach, prediction + reach].map(|end| end.max(floor))
        })
    }

    fn is_consistent(&self) -> bool {
        let mut sizes = self.quantiles.iter().chain(self.spreads.iter().map(|it| &it.1));
        !self.spreads.is_empty()
            && self.spreads.is_sorted_by_key(|it| it.0)
            && self.spreads.iter().all(|it| it.0.is_finite())
            && sizes.all(|size| (0.0..f64::INFINITY).contains(size))
    }
}

fn spread_at(spreads: &[(f64, f64)], prediction: f64) -> f64 {
    let next = spreads.partition_point(|it| it.0 <= prediction);
    let (low, high) = (spreads[next.saturating_sub(1)], spreads[next.min(spreads.len() - 1)]);
    let share = if high.0 > low.0 { (prediction - low.0) / (high.0 - low.0) } else { 0.0 };
    low.1 + share * (high.1 - low.1)
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn errors_in_proportion_to_the_prediction_get_intervals_in_proportion() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let predicted = Vec::from_iter((0..20_000).map(|_| random.random_range(1.0..10.0)));
        let truth = Vec::from_iter(predicted.iter().map(|it| it * random.random_range(0.5..1.5)));
        let intervals = Intervals::fit(&truth, &predicted).unwrap();
        // Nine in ten of such errors are within 45%.
        for prediction in [2.0, 5.0, 9.0] {
            let [low, high] =
                intervals.covering(0.9).unwrap()(prediction).map(|it| it / prediction);
            assert!((low - 0.55).abs() < 0.02 && (high - 1.45).abs() < 0.02, "{low} to {high}");
        }
        assert_eq!(intervals.covering(0.9).unwrap()(0.1)[0], 0.0);
    }

    #[test]
    fn nine_residuals_reach_ninety_percent_and_no_further() {
        let truth = [-1.0, 2.0, -3.0, 4.0, -5.0, 6.0, -7.0, 8.0, -9.0];
        let intervals = Intervals::fit(&truth, &[0.0; 9]).unwrap();
        assert_eq!(intervals.covering(0.9).unwrap()(1.0), [-8.0, 10.0]);
        assert_eq!(intervals.covering(0.5).unwrap()(0.0), [-5.0, 5.0]);
        assert!(intervals.covering(0.91).is_none());
    }
}
