//! Predictions held against the truth: one model's, or those of several folds together.

mod classes;
mod summary;

use std::time::{Duration, Instant};

use mercer_data::metrics::{ClassOutcomes, Metric, Outcomes};
use mercer_monitor::Status;

use self::classes::{Appender, sample_share};
use crate::{EncodedExamples, Encoder, Error, Pipeline, Task};

/// The truth and the predictions for some rows, and the scores that follow. Every row counts once.
#[derive(Clone, Debug)]
pub struct Evaluation {
    task: Task,
    class_names: Vec<String>,
    outcomes: Outcomes,
    outlier_label: Option<String>,
    expected_rows: usize,
    wants_auc: bool,
    /// None if the predictions were at hand.
    predict_time: Option<Duration>,
}

/// A cross-validation's out-of-fold predictions, together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OutOfFold {
    /// The test rows of the folds that were fitted.
    pub evaluation: Evaluation,
    /// How many those were. Fewer groups or times than were asked for make fewer.
    pub folds: usize,
    /// A success if every fit was one, and else the last that was not.
    pub status: Status,
}

impl OutOfFold {
    /// Whether the clock or the observer ended it.
    pub fn was_stopped(&self) -> bool {
        matches!(self.status, Status::TimeLimit | Status::Cancelled)
    }
}

impl Pipeline {
    /// Predicts each row, and compares with its label.
    pub fn evaluate(&self, examples: &EncodedExamples) -> Result<Evaluation, Error> {
        let mut evaluation = Evaluation::new(self.encoder(), examples.view().rows());
        evaluation.append(self, examples)?;
        Ok(evaluation)
    }
}

impl Evaluation {
    /// No rows yet, of the task and the classes of `encoder`. About so many will be appended in all.
    pub fn new(encoder: &Encoder, expected_rows: usize) -> Self {
        let (task, class_names) = (encoder.task(), encoder.class_names().to_vec());
        let outcomes = match task {
            Task::Regress => Outcomes::Numbers { truth: Vec::new(), predicted: Vec::new() },
            _ => Outcomes::Classes(ClassOutcomes {
                positive: encoder.positive_class(),
                ..ClassOutcomes::new(class_names.len(), Vec::new(), Vec::new())
            }),
        };
        let (outlier_label, wants_auc, predict_time) = (None, true, None);
        Self { task, class_names, outcomes, outlier_label, expected_rows, wants_auc, predict_time }
    }

    /// Says that only `metric` will be asked for. The AUC's scores cost more than the predictions.
    pub fn only(self, metric: Metric) -> Self {
        Self { wants_auc: metric.is_ranking(), ..self }
    }

    /// Adds rows, which `pipeline`'s own encoder has encoded, with its predictions for them. It may
    /// be one fold's, with another scaling and with fewer classes.
    pub fn append(&mut self, pipeline: &Pipeline, examples: &EncodedExamples) -> Result<(), Error> {
        self.outlier_label.clone_from(&examples.outlier_label);
        *self.predict_time.get_or_insert_default() += match &mut self.outcomes {
            Outcomes::Numbers { truth, predicted } => {
                let (targets, start) = (examples.targets.numbers()?, Instant::now());
                predicted.extend(pipeline.predict_targets(&examples.features())?.numbers()?);
                truth.extend(pipeline.truth_in_own_units(targets));
                start.elapsed()
            }
            Outcomes::Classes(outcomes) => {
                let share = sample_share(pipeline, self.expected_rows, outcomes.classes);
                let share = if self.wants_auc { share } else { 0.0 };
                Appender::new(pipeline, &self.class_names, share, outcomes)?.append(examples)?
            }
        };
        Ok(())
    }

    /// Takes a regression's rows, whose predictions are at hand.
    pub(crate) fn append_numbers(&mut self, truth: Vec<f64>, predicted: Vec<f64>) {
        self.outcomes = Outcomes::Numbers { truth, predicted };
    }

    /// Adds a classifier's rows, whose predictions and probabilities are at hand.
    pub(crate) fn append_classes(
        &mut self,
        pipeline: &Pipeline,
        truth: &[u32],
        predicted: &[u32],
        probabilities: &[f64],
    ) -> Result<(), Error> {
        let Outcomes::Classes(outcomes) = &mut self.outcomes else { return Ok(()) };
        let share = sample_share(pipeline, self.expected_rows, outcomes.classes);
        let mut appender = Appender::new(pipeline, &self.class_names, share, outcomes)?;
        for (row, all) in probabilities.chunks(pipeline.model.classes().len()).enumerate() {
            appender.add_probabilities(row, truth[row], all);
        }
        outcomes.truth.extend(truth);
        outcomes.predicted.extend(predicted);
        Ok(())
    }

    /// The value of `metric`, unless it is for another task or does not exist for these rows.
    pub fn score(&self, metric: Metric) -> Option<f64> {
        self.outcomes.score(metric)
    }

    /// What to tell a user if the predictions are no better than the baseline's: by `metric`, or by
    /// more than chance.
    pub fn warning(&self, metric: Metric) -> Option<String> {
        let gain = metric.signed(self.score(metric)? - self.outcomes.baseline(metric)?);
        baseline_warning(metric, gain > 0.0, self.outcomes.beats_baseline(metric)?)
    }

    /// Balanced accuracy or R², which no model gains by favouring the common answers.
    pub fn fairest_metric(&self) -> Metric {
        if self.task == Task::Regress { Metric::R2 } else { Metric::BalancedAccuracy }
    }

    /// The metrics that suit the task and the model.
    pub fn metrics(&self) -> impl Iterator<Item = Metric> {
        Metric::ALL.into_iter().filter(|&metric| match &self.outcomes {
            Outcomes::Classes(rows) if metric == Metric::LogLoss => rows.has_probabilities(),
            Outcomes::Classes(_) => metric.is_for_classes(),
            Outcomes::Numbers { .. } => !metric.is_for_classes(),
        })
    }

    /// The rows, with targets in their own units and classes as indices into
    /// [`class_names`](Self::class_names).
    pub fn outcomes(&self) -> &Outcomes {
        &self.outcomes
    }

    /// What was predicted.
    pub fn task(&self) -> Task {
        self.task
    }

    /// The classes, sorted. A regression has none.
    pub fn class_names(&self) -> &[String] {
        &self.class_names
    }

    /// How many rows have a label that their model does not know. They count as wrong.
    pub fn unknown(&self) -> usize {
        let Outcomes::Classes(outcomes) = &self.outcomes else { return 0 };
        outcomes.confusion().unknown()
    }
}

pub(crate) fn baseline_warning(
    metric: Metric,
    gains: bool,
    is_significant: bool,
) -> Option<String> {
    let by = match gains {
        true => "more than chance could on these rows".into(),
        false => format!("{metric}: one answer for every row scores as well"),
    };
    (!(gains && is_significant)).then(|| format!("the model does not beat the baseline by {by}"))
}
