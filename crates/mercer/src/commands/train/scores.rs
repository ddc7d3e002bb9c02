//! A new model's scores on test rows, held-out rows and folds.

use mercer_monitor::Limits;
use mercer_pipeline::{EncodedExamples, Error, Evaluation, Metric, Pipeline, Summary, TrainingSet};
use mercer_report::{Report, Rows};

use crate::console::Console;
use crate::watcher::Watcher;

/// Each with its examples, where the saved model itself predicted them.
#[derive(Default)]
pub(super) struct Scores(pub(super) Vec<(Rows, Evaluation, Option<EncodedExamples>)>);

impl Scores {
    /// Says whether every fold's fit was a success.
    pub(super) fn cross_validate(
        &mut self,
        training_set: &TrainingSet,
        folds: usize,
        limits: Limits,
        console: &Console,
    ) -> Result<bool, Error> {
        if limits.time.is_some_and(|time| time.is_zero()) {
            console.warn(format_args!("the time ran out after 0 of {folds} folds"));
            return Ok(false);
        }
        let watcher = Watcher::new(console.progress("cross-validating"));
        let done = training_set.cross_validate(folds, &watcher.within(limits))?;
        if done.was_stopped() {
            console.warn(format_args!("the time ran out after {} of {folds} folds", done.folds));
        } else if !done.status.is_success() {
            console.warn(format_args!("a fold's fit stopped short ({})", done.status));
        }
        if done.folds > 0 {
            self.0.push((Rows::CrossValidated { folds: done.folds }, done.evaluation, None));
        }
        Ok(done.status.is_success())
    }

    /// The first scores, led by `metric`, and then each of the others under its own name.
    pub(super) fn summary(&self, metric: Metric, console: &Console) -> Summary {
        self.0.iter().enumerate().fold(
            Summary::default(),
            |summary, (place, (rows, evaluation, _))| {
                let (name, own) = match rows {
                    Rows::CrossValidated { folds } => {
                        ("cross_validation", Summary::of("folds", folds))
                    }
                    _ => ("validation", Summary::default()),
                };
                let mut scores = evaluation.summary();
                // A program finds the count under one name, and a person is told which rows they are.
                let heading = match rows {
                    Rows::CrossValidated { .. } => "rows_in_folds",
                    Rows::HeldOut => "held-out_rows",
                    _ => "test_rows",
                };
                let count = (!console.json).then(|| scores.0.shift_remove("test_rows")).flatten();
                let key = metric.key();
                let lead = Summary::default().with_some(&key, scores.0.shift_remove(&key));
                let own = lead.with_some(heading, count).and(own).and(scores);
                if place == 0 { summary.and(own) } else { summary.with(name, own) }
            },
        )
    }

    pub(super) fn shown_in<'a>(&'a self, report: Report<'a>) -> Report<'a> {
        self.0.iter().fold(report, |report, (rows, evaluation, examples)| {
            report.scored(rows.clone(), evaluation, examples.as_ref())
        })
    }
}

/// Accuracy is highest for a rule that misses most of a rare class, which is seldom what is wanted.
pub(super) fn suggest_threshold(pipeline: &Pipeline, metric: Metric, console: &Console) {
    let (names, positive) = (pipeline.classes(), pipeline.encoder().positive_class());
    let recall = pipeline.out_of_fold().and_then(|own| own.evaluation.score(Metric::Recall));
    if let (Some(recall @ ..0.5), 2, Metric::Accuracy) = (recall, names.len(), metric) {
        console.note(format_args!(
            "it finds {:.0}% of the rows of {:?}; tune --metric f1 or balanced-accuracy chooses a \
             threshold that finds more",
            100.0 * recall,
            names[positive]
        ));
    }
}
