//! The decision threshold, or the class weights, that maximise F1 or balanced accuracy.
//!
//! For such a metric the best rule predicts argmaxₖ wₖ pₖ, which for two classes is a threshold
//! (Koyejo and others, "Consistent binary classification with generalized performance metrics",
//! 2014). One wₖ is found exactly by sorting the rows, and several by coordinate ascent.

use super::Metric;
use crate::most_probable;

/// A row counts as its true class by this share, and as its own probabilities by the rest. Where
/// those are calibrated the expected counts are the same, with less noise to fit.
const TRUTH: f64 = 0.5;
const SWEEPS: usize = 2;
/// A sweep takes rows × classes² steps, and cannot be stopped. Past this many, the first guess stands.
const MOST_STEPS: usize = 1 << 24;

/// Rows' true classes, with probabilities from a model that never saw them.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "TunedThresholdClassifierCV")]
pub struct Forecasts<'a> {
    /// At least 2.
    pub classes: usize,
    /// Each row's class.
    pub truth: &'a [u32],
    /// Row after row, the probability of each class.
    pub probabilities: &'a [f64],
    /// Each row's sample weight. Those of weight 0 take no part.
    pub weights: &'a [f64],
}

/// One class's line of the confusion matrix, in fractions of rows.
#[derive(Clone, Copy, Default)]
struct Counts {
    actual: f64,
    predicted: f64,
    right: f64,
}

impl Counts {
    fn score(self, metric: Metric) -> f64 {
        let whole = match metric {
            Metric::F1 => (self.actual + self.predicted) / 2.0,
            _ => self.actual,
        };
        if self.actual > 0.0 { self.right / whole } else { 0.0 }
    }
}

impl Forecasts<'_> {
    /// The probability from which to predict the `positive` of two classes, for `metric`: F1, or else
    /// balanced accuracy.
    pub fn threshold(&self, metric: Metric, positive: usize) -> f64 {
        let counts = |class| metric != Metric::F1 || class == positive;
        1.0 / (1.0 + self.best_weight(metric, positive, &[1.0; 2], &counts))
    }

    /// What to multiply each class's probability by, for the macro average of the same.
    pub fn class_weights(&self, metric: Metric) -> Vec<f64> {
        let guess = |class| match self.rows().map(|row| self.share(row, class)).sum::<f64>() {
            total if metric != Metric::F1 && total > 0.0 => total.recip(),
            _ => 1.0,
        };
        let mut weights = Vec::from_iter((0..self.classes).map(guess));
        let is_affordable = self.probabilities.len().saturating_mul(self.classes) <= MOST_STEPS;
        for class in (0..self.classes).cycle().take(SWEEPS * self.classes) {
            if is_affordable {
                weights[class] = self.best_weight(metric, class, &weights, &|_| true);
            }
        }
        let least = weights.iter().copied().fold(f64::INFINITY, f64::min);
        weights.into_iter().map(|weight| weight / least).collect()
    }

    /// The weight of `class` that gives the highest sum of `metric` over the classes that count, with
    /// the other `weights` held. As it rises, the rows come over from their rivals one by one.
    fn best_weight(
        &self,
        metric: Metric,
        class: usize,
        weights: &[f64],
        is_counted: &dyn Fn(usize) -> bool,
    ) -> f64 {
        let mut counts = vec![Counts::default(); self.classes];
        let mut changes = Vec::new();
        for row in self.rows() {
            let all = &self.probabilities[row * self.classes..][..self.classes];
            let rival = most_probable(all, |it| if it == class { -1.0 } else { weights[it] });
            let rival = if rival == class { (class + 1) % self.classes } else { rival };
            counts.iter_mut().enumerate().for_each(|(k, it)| it.actual += self.share(row, k));
            counts[rival].predicted += self.weights[row];
            counts[rival].right += self.share(row, rival);
            let odds = all[rival].max(f64::EPSILON) / all[class].max(f64::EPSILON);
            changes.push((weights[rival] * odds, row, rival));
        }
        changes.sort_by(|a, b| a.0.total_cmp(&b.0));

        let (mut gain, mut best) = (0.0, (f64::NEG_INFINITY, weights[class]));
        for pair in changes.windows(2) {
            let ((weight, row, rival), next) = (pair[0], pair[1].0);
            for (k, sign) in [(rival, -1.0), (class, 1.0)] {
                let before = counts[k].score(metric);
                counts[k].predicted += sign * self.weights[row];
                counts[k].right += sign * self.share(row, k);
                gain += if is_counted(k) { counts[k].score(metric) - before } else { 0.0 };
            }
            if next > weight && gain > best.0 {
                best = (gain, weight.sqrt() * next.sqrt());
            }
        }
        best.1
    }

    fn rows(&self) -> impl Iterator<Item = usize> {
        (0..self.truth.len()).filter(|&row| self.weights[row] > 0.0)
    }

    /// How much of a row counts as in `class`.
    fn share(&self, row: usize, class: usize) -> f64 {
        let is_true = f64::from(self.truth[row] as usize == class);
        let probability = self.probabilities[row * self.classes + class];
        self.weights[row] * (TRUTH * is_true + (1.0 - TRUTH) * probability)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Rows whose classes are drawn by their own probabilities.
    fn calibrated(rows: usize, draw: fn(f64, f64) -> Vec<f64>) -> (Vec<u32>, Vec<f64>, Vec<f64>) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let (mut truth, mut probabilities) = (Vec::new(), Vec::new());
        for _ in 0..rows {
            let (row, mut left) = (draw(random.random(), random.random()), random.random::<f64>());
            let is_drawn = |p: &f64| {
                left -= p;
                left < 0.0
            };
            truth.push(row.iter().position(is_drawn).unwrap_or(0) as u32);
            probabilities.extend(row);
        }
        (truth, probabilities, vec![1.0; rows])
    }

    #[test]
    fn calibrated_thresholds_are_the_prevalence_and_half_the_best_f1() {
        // With p uniform on (0, ½), the prevalence is ¼.
        let (truth, probabilities, weights) =
            &calibrated(20_000, |u, _| vec![u / 2.0, 1.0 - u / 2.0]);
        let forecasts = Forecasts { classes: 2, truth, probabilities, weights };
        assert!((forecasts.threshold(Metric::BalancedAccuracy, 0) - 0.25).abs() < 0.02);
        assert!((forecasts.threshold(Metric::BalancedAccuracy, 1) - 0.75).abs() < 0.02);
        // With p uniform on (0, 1), F1(t) = (1 − t²) / (1.5 − t), which is highest at (3 − √5) / 2.
        let (truth, probabilities, weights) = &calibrated(20_000, |u, _| vec![u, 1.0 - u]);
        let forecasts = Forecasts { classes: 2, truth, probabilities, weights };
        assert!((forecasts.threshold(Metric::F1, 0) - (3.0 - 5f64.sqrt()) / 2.0).abs() < 0.03);
    }

    #[test]
    fn calibrated_weights_for_balanced_accuracy_undo_the_classes_shares() {
        let draw = |u: f64, v: f64| vec![0.2 * u, 0.6 * v, 1.0 - 0.2 * u - 0.6 * v];
        let (truth, probabilities, weights) = &calibrated(20_000, draw);
        let forecasts = Forecasts { classes: 3, truth, probabilities, weights };
        let found = forecasts.class_weights(Metric::BalancedAccuracy);
        for (weight, share) in found.iter().zip([0.1, 0.3, 0.6]) {
            assert!((weight * share / 0.6 - 1.0).abs() < 0.15, "{found:?}");
        }
    }
}
