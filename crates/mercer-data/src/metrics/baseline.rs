//! The model that ignores the features, and whether another is better by more than chance.

use super::outcomes::{from_counts, from_errors};
use super::{ClassOutcomes, Confusion, Metric, Outcomes, log_loss, mean};

/// Chance gains this many standard errors one time in twenty.
const SIGNIFICANT: f64 = 1.645;

impl Outcomes {
    /// The value of `metric` for a model that ignores the features. It predicts these rows' mean, or their
    /// commonest class with each class's share as its probability. For the F1 of two classes it predicts
    /// the positive one, since the other scores 0.
    pub fn baseline(&self, metric: Metric) -> Option<f64> {
        match self {
            Self::Classes(outcomes) => outcomes.baseline(metric),
            Self::Numbers { truth, .. } => {
                from_errors(truth, &vec![mean(truth.iter().copied())?; truth.len()], metric)
            }
        }
    }

    /// Whether the model is significantly better than the baseline: by balanced accuracy, by the AUC if
    /// `metric` has no use for a threshold, or by squared error. Rows that are all alike cannot tell.
    pub fn beats_baseline(&self, metric: Metric) -> Option<bool> {
        let (gain, variance) = match self {
            Self::Classes(outcomes) if !metric.is_share() => outcomes.gain_in_auc()?,
            Self::Classes(outcomes) => outcomes.gain_in_recall()?,
            Self::Numbers { truth, predicted } => {
                let centre = mean(truth.iter().copied())?;
                let gain = |(y, said): (&f64, &f64)| (y - centre).powi(2) - (y - said).powi(2);
                let gains = truth.iter().zip(predicted).map(gain);
                let gain = mean(gains.clone())?;
                // A good fit's gains vary as the target does, which says nothing against it.
                let is_good = self.score(Metric::R2)? > 0.5;
                let variance = mean(gains.map(|it| (it - gain).powi(2)))? / truth.len() as f64;
                (gain, if is_good { 0.0 } else { variance })
            }
        };
        Some(gain > SIGNIFICANT * variance.sqrt())
    }
}

impl ClassOutcomes {
    fn baseline(&self, metric: Metric) -> Option<f64> {
        let always = |class| {
            let rows = self.truth.iter().map(|&truth| (truth, class));
            Confusion::of(self.classes, rows).with_positive(self.positive)
        };
        let confusion = always(0);
        let (known, rows) = (&confusion.class_counts()[..self.classes], self.truth.len());
        let share =
            |class: usize| known.get(class).map_or(0.0, |it| it.actual as f64 / rows as f64);
        let is_ranked = |&share: &f64| 0.0 < share && share < 1.0;
        match metric {
            Metric::Auc => (0..self.classes).map(share).find(is_ranked).map(|_| 0.5),
            Metric::AveragePrecision => mean(self.scored_classes().map(share).filter(is_ranked)),
            Metric::LogLoss => {
                (rows > 0).then(|| log_loss(self.truth.iter().map(|&class| share(class as usize))))
            }
            Metric::F1 if self.classes == 2 => from_counts(&always(self.positive as u32), metric),
            _ => from_counts(&always(confusion.commonest() as u32), metric),
        }
    }

    /// The AUC less ½, and its variance under chance (Mann and Whitney).
    fn gain_in_auc(&self) -> Option<(f64, f64)> {
        let (confusion, rows) = (self.confusion(), self.truth.len() as f64);
        let sizes = self.scored_classes().map(|it| confusion.class_counts()[it].actual as f64);
        let pairs = sizes.map(|own| own * (rows - own)).filter(|&pairs| pairs > 0.0);
        Some((self.ranking.auc()? - 0.5, mean(pairs.map(|pairs| (rows + 1.0) / (12.0 * pairs)))?))
    }

    /// The sum of the classes' recalls less the baseline's, which is 1, and its binomial variance.
    fn gain_in_recall(&self) -> Option<(f64, f64)> {
        let (mut gain, mut variance, mut classes) = (-1.0, 0.0, 0);
        for counts in self.confusion().class_counts() {
            let Some(recall) = counts.recall() else { continue };
            gain += recall;
            variance += recall * (1.0 - recall) / counts.actual as f64;
            classes += 1;
        }
        (classes > 1).then_some((gain, variance))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_share_beats_the_baseline_only_on_enough_rows() {
        // 60% is two standard errors above chance on 100 rows, and one on 20.
        let right_in_three_of_five = |rows: u32| {
            let truth = Vec::from_iter((0..rows).map(|row| row % 2));
            let said = (0..rows).map(|row| (row + u32::from(row % 5 < 2)) % 2).collect();
            Outcomes::Classes(ClassOutcomes::new(2, truth, said)).beats_baseline(Metric::Accuracy)
        };
        assert_eq!([20, 100].map(right_in_three_of_five), [Some(false), Some(true)]);
        let alike = Outcomes::Numbers { truth: vec![1.0; 3], predicted: vec![0.0; 3] };
        assert_eq!(alike.beats_baseline(Metric::R2), None);
    }
}
