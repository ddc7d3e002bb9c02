//! An evaluation as named values. `docs/command/report.md` lists them.

use mercer_data::metrics::{ClassOutcomes, Confusion, Metric, Outcomes, mean};

use super::Evaluation;
use crate::Summary;

/// With more classes, the commonest mistakes stand in for the confusion matrix.
const LARGEST_MATRIX: usize = 256;
const MOST_MISTAKES: usize = 1000;

impl Evaluation {
    /// Every score, those of the baseline, and how each class fared.
    pub fn summary(&self) -> Summary {
        let scores = |score: fn(&Outcomes, Metric) -> Option<f64>| {
            self.metrics().fold(Summary::default(), |summary, metric| {
                summary.with(&metric.key(), score(&self.outcomes, metric))
            })
        };
        let (guess, details) = match &self.outcomes {
            Outcomes::Numbers { truth, .. } => {
                (Summary::of("mean", mean(truth.iter().copied())), Summary::default())
            }
            Outcomes::Classes(outcomes) => {
                let confusion = outcomes.confusion();
                let guess = Summary::of("class", self.class_names.get(confusion.commonest()));
                (guess, self.class_summary(outcomes, &confusion))
            }
        };
        Summary::of("test_rows", self.outcomes.rows())
            .and(scores(Outcomes::score))
            .with("baseline", guess.and(scores(Outcomes::baseline)))
            .and(details)
            .with_some("predict_seconds", self.predict_time.map(|time| time.as_secs_f64()))
    }

    fn class_summary(&self, outcomes: &ClassOutcomes, confusion: &Confusion) -> Summary {
        let (classes, per_class) = (outcomes.classes, confusion.class_counts());
        let (name, ranked) = (|class| self.class_names.get(class), outcomes.ranking.rows());
        let by_class = per_class.iter().enumerate().map(|(class, counts)| {
            (Summary::of("class", name(class)).with("rows", counts.actual))
                .with("precision", counts.precision())
                .with("recall", counts.recall())
                .with("f1", counts.f1())
                .with("auc", outcomes.ranking.auc_of(class))
        });
        let cells = if classes <= LARGEST_MATRIX {
            let row = |truth| (0..classes).map(|said| confusion.count(truth, said)).collect();
            Summary::of("confusion_matrix", (0..per_class.len()).map(row).collect::<Vec<Vec<_>>>())
        } else {
            let commonest = confusion.mistakes().into_iter().take(MOST_MISTAKES);
            let named = commonest.map(|(truth, said, rows)| (name(truth), name(said), rows));
            Summary::of("commonest_mistakes", named.collect::<Vec<_>>())
        };
        Summary::default()
            .with_some("outlier_label", self.outlier_label.as_ref())
            .with_some("positive_class", name(outcomes.positive).filter(|_| classes == 2))
            .with_some("average", (classes != 2).then_some("macro"))
            .with_some("auc_rows", (1..outcomes.truth.len()).contains(&ranked).then_some(ranked))
            .with_some("unknown_labels", Some(confusion.unknown()).filter(|&rows| rows > 0))
            .with("per_class", by_class.collect::<Vec<_>>())
            .and(cells)
    }
}
