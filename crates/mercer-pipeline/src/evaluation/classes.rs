//! Adds a classifier's rows to an evaluation, in memory that does not grow with rows × classes.

use std::time::{Duration, Instant};

use mercer_data::ClassNames;
use mercer_data::metrics::ClassOutcomes;
use mercer_linalg::{CowMatrix, MatrixView};

use crate::targets::UNKNOWN_CLASS;
use crate::{EncodedExamples, Error, Pipeline};

/// The most scores that one call to the model returns.
const SCORES_AT_ONCE: usize = 1 << 22;
/// The AUC keeps a score for each row and class, up to this many.
const MOST_KEPT: f64 = (1 << 24) as f64;
/// An SVM computes one for each pair of classes, up to this many.
const MOST_COMPUTED: f64 = (1 << 28) as f64;

/// The share of `rows` that the AUC can afford to rank.
pub(super) fn sample_share(pipeline: &Pipeline, rows: usize, classes: usize) -> f64 {
    if classes <= 2 {
        return 1.0;
    }
    let computed = if pipeline.has_probabilities() { 1 } else { pipeline.decision_count() };
    (MOST_KEPT / classes as f64).min(MOST_COMPUTED / computed as f64) / rows as f64
}

pub(super) struct Appender<'a> {
    pipeline: &'a Pipeline,
    /// The evaluation's number for each of the pipeline's classes.
    numbers: Vec<u32>,
    share: f64,
    first_row: usize,
    outcomes: &'a mut ClassOutcomes,
}

impl<'a> Appender<'a> {
    pub(super) fn new(
        pipeline: &'a Pipeline,
        names: &[String],
        share: f64,
        outcomes: &'a mut ClassOutcomes,
    ) -> Result<Self, Error> {
        let names = ClassNames::of(&names.iter().collect()).0;
        let numbers = pipeline.encoder().class_names().iter().map(|name| names.number_of(name));
        let numbers =
            numbers.collect::<Option<_>>().ok_or(Error::OtherData("it has other labels"))?;
        Ok(Self { pipeline, numbers, share, first_row: outcomes.truth.len(), outcomes })
    }

    /// Returns the time that the predictions took, without the scores.
    pub(super) fn append(mut self, examples: &EncodedExamples) -> Result<Duration, Error> {
        let (features, Pipeline { model, rule, .. }) = (examples.view(), self.pipeline);
        let number = |&class: &u32| *self.numbers.get(class as usize).unwrap_or(&UNKNOWN_CLASS);
        let truth: Vec<_> = examples.targets.classes()?.iter().map(number).collect();
        let (rows, classes) = (0..truth.len(), model.classes().len());
        let (mut predicted, mut time) = (Vec::new(), Duration::ZERO);
        if model.has_probabilities() {
            for (rows, block) in blocks(features, &rows.collect::<Vec<_>>(), classes) {
                let start = Instant::now();
                let answers = model.decide_with_probabilities(rule.as_ref(), block.view());
                let (said, all) = answers.map_err(|error| traced(error, rows))?;
                time += start.elapsed();
                predicted.extend(said);
                for (&row, probabilities) in rows.iter().zip(all.chunks(classes)) {
                    self.add_probabilities(row, truth[row], probabilities);
                }
            }
        } else {
            let start = Instant::now();
            predicted.extend(self.pipeline.predict_targets(&examples.features())?.classes()?);
            time = start.elapsed();
            let sample: Vec<_> = rows.filter(|&row| self.is_ranked(row)).collect();
            self.rank_by_scores(features, &truth, &sample)?;
        }
        self.outcomes.predicted.extend(predicted.iter().map(|&class| self.numbers[class as usize]));
        self.outcomes.truth.extend(truth);
        Ok(time)
    }

    pub(super) fn add_probabilities(&mut self, row: usize, truth: u32, probabilities: &[f64]) {
        let all = self.spread(probabilities, 0.0);
        self.outcomes.likelihoods.push(*all.get(truth as usize).unwrap_or(&0.0));
        if self.is_ranked(row) {
            self.outcomes.ranking.push(truth, &all);
        }
    }

    fn rank_by_scores(
        &mut self,
        x: MatrixView<'_>,
        truth: &[u32],
        rows: &[usize],
    ) -> Result<(), Error> {
        let model = &self.pipeline.model;
        let (classes, width) = (model.classes().len(), self.pipeline.decision_count());
        // LIBSVM's and LIBLINEAR's files may hold a single class, which has no scores.
        if classes < 2 {
            return Ok(());
        }
        for (rows, block) in blocks(x, rows, width) {
            let all = model.scores(block.view()).map_err(|error| traced(error, rows))?;
            for (&row, scores) in rows.iter().zip(all.chunks(width)) {
                let scores = self.spread(&model.by_class(scores)?, f64::NEG_INFINITY);
                self.outcomes.ranking.push(truth[row], &scores);
            }
        }
        Ok(())
    }

    /// From a value for each class that the model can predict, one for each of the evaluation's.
    fn spread(&self, values: &[f64], absent: f64) -> Vec<f64> {
        let mut all = vec![absent; self.outcomes.classes];
        for (&class, &value) in self.pipeline.model.classes().iter().zip(values) {
            all[self.numbers[class as usize] as usize] = value;
        }
        all
    }

    /// Steps of the golden ratio sample evenly, and keep time with no pattern in the rows.
    fn is_ranked(&self, row: usize) -> bool {
        ((self.first_row + row) as f64 * 0.618_033_988_749_895).fract() < self.share
    }
}

/// The rising `rows`, in blocks that can each have `width` values a row, with their features.
fn blocks<'a>(
    features: MatrixView<'a>,
    rows: &'a [usize],
    width: usize,
) -> impl Iterator<Item = (&'a [usize], CowMatrix<'a>)> {
    rows.chunks((SCORES_AT_ONCE / width.max(1)).max(8)).map(move |rows| match rows.len() {
        count if count == features.rows() => (rows, CowMatrix::Borrowed(features)),
        _ => (rows, CowMatrix::Owned(features.select_rows(rows))),
    })
}

/// Makes an error in a block of `rows` name its row in the whole.
fn traced(error: Error, rows: &[usize]) -> Error {
    if let Error::Overflow { row } = error { Error::Overflow { row: rows[row] } } else { error }
}
