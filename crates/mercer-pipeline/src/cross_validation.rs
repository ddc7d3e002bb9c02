//! Scores settings on rows that their fits never saw. Each fold learns its own scaling, filling
//! and categories.

use std::time::Instant;

use mercer_data::Split;
use mercer_monitor::{Oversight, Status};

use crate::{Error, Evaluation, Study};

/// The predictions of each fold for its own test rows, together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CrossValidation {
    /// The rows of the folds that were fitted.
    pub evaluation: Evaluation,
    /// How many those were. Fewer groups or times than were asked for make fewer.
    pub folds: usize,
    /// A success if every fit was one, and else the last that was not.
    pub status: Status,
}

impl CrossValidation {
    /// Whether the clock or the observer ended it.
    pub fn was_stopped(&self) -> bool {
        matches!(self.status, Status::TimeLimit | Status::Cancelled)
    }
}

impl Study {
    /// Fits and scores each of so many `folds`. The time limit is for all of them together.
    pub fn cross_validate(
        &self,
        folds: usize,
        oversight: &Oversight,
    ) -> Result<CrossValidation, Error> {
        self.score_on(&self.splits(folds)?, oversight)
    }

    pub(crate) fn score_on(
        &self,
        splits: &[Split],
        Oversight { limits, observer }: &Oversight,
    ) -> Result<CrossValidation, Error> {
        let (start, rows) = (Instant::now(), splits.iter().map(|split| split.test.len()).sum());
        let mut so_far: Option<CrossValidation> = None;
        for split in splits {
            // Planning a fold takes some passes over the data, which nothing can cut short.
            if let Some(done) = &mut so_far
                && limits.time.is_some_and(|time| start.elapsed() >= time)
            {
                done.status = Status::TimeLimit;
                break;
            }
            let plan = self.fold(split)?;
            let pipeline = plan.fit(limits.after(start.elapsed()), observer.clone())?;
            let status = pipeline.training().expect("it was trained here").status;
            let done = so_far.get_or_insert_with(|| {
                let evaluation = Evaluation::new(plan.encoder(), rows);
                CrossValidation { evaluation, folds: 0, status }
            });
            if !status.is_success() {
                done.status = status;
            }
            if done.was_stopped() {
                break;
            }
            done.evaluation.append(&pipeline, &plan.held_out().ok_or(Error::NoFolds)?)?;
            done.folds += 1;
        }
        so_far.ok_or(Error::NoFolds)
    }
}
