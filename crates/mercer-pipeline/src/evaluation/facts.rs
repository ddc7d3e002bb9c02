//! An evaluation as named values. `docs/report.md` lists them.

use mercer_data::metrics::{ClassOutcomes, Confusion, Metric, Outcomes, mean};

use super::Evaluation;
use crate::Facts;

/// With more classes, the commonest mistakes stand in for the confusion matrix.
const LARGEST_MATRIX: usize = 256;
const MOST_MISTAKES: usize = 1000;

impl Evaluation {
    /// Every score, those of the baseline, and how each class fared.
    pub fn facts(&self) -> Facts {
        let scores = |score: fn(&Outcomes, Metric) -> Option<f64>| {
            self.metrics().fold(Facts::default(), |facts, metric| {
                facts.with(&metric.name().replace('-', "_"), score(&self.outcomes, metric))
            })
        };
        let (guess, details) = match &self.outcomes {
            Outcomes::Numbers { truth, .. } => {
                (Facts::of("mean", mean(truth.iter().copied())), Facts::default())
            }
            Outcomes::Classes(outcomes) => {
                let confusion = outcomes.confusion();
                let guess = Facts::of("class", self.class_names.get(confusion.commonest()));
                (guess, self.class_facts(outcomes, &confusion))
            }
        };
        Facts::of("test_rows", self.outcomes.rows())
            .and(scores(Outcomes::score))
            .with("baseline", guess.and(scores(Outcomes::baseline)))
            .and(details)
            .with("predict_seconds", self.predict_time.as_secs_f64())
    }

    fn class_facts(&self, outcomes: &ClassOutcomes, confusion: &Confusion) -> Facts {
        let (classes, tallies) = (outcomes.classes, confusion.tallies());
        let (name, ranked) = (|class| self.class_names.get(class), outcomes.ranking.rows());
        let per_class = tallies.iter().enumerate().map(|(class, tally)| {
            (Facts::of("class", name(class)).with("rows", tally.actual))
                .with("precision", tally.precision())
                .with("recall", tally.recall())
                .with("f1", tally.f1())
                .with("auc", outcomes.ranking.auc_of(class))
        });
        let cells = if classes <= LARGEST_MATRIX {
            let row = |truth| (0..classes).map(|said| confusion.count(truth, said)).collect();
            Facts::of("confusion_matrix", (0..tallies.len()).map(row).collect::<Vec<Vec<_>>>())
        } else {
            let commonest = confusion.mistakes().into_iter().take(MOST_MISTAKES);
            let named = commonest.map(|(truth, said, rows)| (name(truth), name(said), rows));
            Facts::of("commonest_mistakes", named.collect::<Vec<_>>())
        };
        Facts::default()
            .with_some("outlier_label", self.outlier_label.as_ref())
            .with_some("positive_class", name(1).filter(|_| classes == 2))
            .with_some("average", (classes != 2).then_some("macro"))
            .with_some("auc_rows", (1..outcomes.truth.len()).contains(&ranked).then_some(ranked))
            .with_some("unknown_labels", Some(confusion.unknown()).filter(|&rows| rows > 0))
            .with("per_class", per_class.collect::<Vec<_>>())
            .and(cells)
    }
}
