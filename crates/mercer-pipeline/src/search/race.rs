//! Racing, which is successive halving in two rounds: all the candidates run a few folds, and the
//! best run them all.

use mercer_data::Split;
use mercer_monitor::Status;

use super::{Search, Trial, Tuning, as_part, ranked};
use crate::{Error, Options, Summary};

const FINALISTS: usize = 3;
/// The first round has at least so many test rows, or it could not tell the candidates apart.
const FIRST_ROUND_ROWS: usize = 500;

impl Search<'_> {
    /// A candidate is its hyperparameters by name, and the options that have them. Of two that score
    /// the same the earlier wins, so the simplest come first. The one at `untuned` is always a
    /// finalist, so that luck in the first round cannot leave a winner that is worse than the default.
    pub(crate) fn race(
        &self,
        candidates: &[(Summary, Options)],
        untuned: Option<usize>,
    ) -> Result<Tuning, Error> {
        let count = match self.is_grid || candidates.len() <= FINALISTS {
            true => self.splits.len(),
            false => FIRST_ROUND_ROWS.div_ceil(self.splits[0].test.len()).min(self.splits.len()),
        };
        // The last folds, since in time they are the ones with the most to fit.
        let first_round = &self.splits[self.splits.len() - count..];
        let (mut trials, mut stopped) = (Vec::new(), None);
        let finals = if count < self.splits.len() { FINALISTS + untuned.iter().len() } else { 0 };
        let mut fits = [0, candidates.len() * count + finals * self.splits.len()];
        for candidate in candidates {
            trials.extend(self.run(candidate, first_round, &mut fits, &mut stopped)?);
        }
        for (rank, index) in ranked(&trials).into_iter().enumerate() {
            if (rank < FINALISTS || untuned == Some(index))
                && !trials[index].is_full
                && let Some(trial) =
                    self.run(&candidates[index], self.splits, &mut fits, &mut stopped)?
            {
                trials[index] = trial;
            }
        }
        let best = ranked(&trials).first().copied();
        Ok(self.result(trials, best, stopped))
    }

    /// The trial, unless the search is stopped first. `fits` are those done, and those planned.
    fn run(
        &self,
        (hyperparameters, options): &(Summary, Options),
        splits: &[Split],
        fits: &mut [usize; 2],
        stopped: &mut Option<Status>,
    ) -> Result<Option<Trial>, Error> {
        if stopped.is_some() {
            return Ok(None);
        }
        let done =
            self.folds.score(options, splits, &as_part(self.oversight(), *fits, self.start))?;
        fits[0] += splits.len();
        *stopped = done.was_stopped().then_some(done.status);
        Ok(stopped.is_none().then(|| Trial {
            hyperparameters: hyperparameters.clone(),
            options: options.clone(),
            score: done.evaluation.score(self.metric).unwrap_or(f64::NAN),
            selection: self.selection_score(done.evaluation.outcomes()),
            is_full: splits.len() == self.splits.len(),
            share: 1.0,
            folds: splits.len(),
            status: done.status,
        }))
    }
}
