//! Chooses among a list of candidates. All run the first folds, and the leaders run them all.

use mercer_data::Split;

use super::{Candidate, Contest, Standings, Trial};
use crate::{CrossValidation, Error};

const FINALISTS: usize = 3;
/// A heat has at least so many test rows, or it could not tell the candidates apart.
const HEAT_ROWS: usize = 500;

impl Contest<'_> {
    /// Of two that score the same the earlier wins, so `candidates` start with the simplest.
    pub(crate) fn race(&self, candidates: Vec<Candidate>) -> Result<Standings, Error> {
        self.race_against(candidates, None)
    }

    /// The same, but the `untuned` one among them is always a finalist, so that a lucky heat cannot
    /// leave a winner that is worse than no search at all.
    pub(crate) fn race_against(
        &self,
        candidates: Vec<Candidate>,
        untuned: Option<&Candidate>,
    ) -> Result<Standings, Error> {
        let mut standings = Standings::default();
        let heat = match self.is_grid || candidates.len() <= FINALISTS {
            true => self.splits.len(),
            false => HEAT_ROWS.div_ceil(self.splits[0].test.len()).min(self.splits.len()),
        };
        // The last folds, since in time they are the ones with the most to fit.
        let heat = &self.splits[self.splits.len() - heat..];
        for candidate in candidates {
            let trial = self.run(candidate, heat, &mut standings)?;
            standings.trials.extend(trial);
        }
        for (rank, place) in standings.ranked().into_iter().enumerate() {
            let Trial { candidate, is_full, .. } = standings.trials[place].clone();
            if (rank < FINALISTS || untuned == Some(&candidate))
                && !is_full
                && let Some(trial) = self.run(candidate, self.splits, &mut standings)?
            {
                standings.trials[place] = trial;
            }
        }
        standings.best = standings.ranked().first().copied();
        Ok(standings)
    }

    /// The trial, unless the search is stopped first.
    fn run(
        &self,
        candidate: Candidate,
        splits: &[Split],
        standings: &mut Standings,
    ) -> Result<Option<Trial>, Error> {
        if standings.stopped.is_some() {
            return Ok(None);
        }
        let done = self.cross_validate(&candidate, splits)?;
        standings.stopped = done.was_stopped().then_some(done.status);
        let score = done.evaluation.score(self.metric).unwrap_or(f64::NAN);
        let is_full = splits.len() == self.splits.len();
        Ok((!done.was_stopped()).then_some(Trial {
            candidate,
            score,
            merit: self.merit(done.evaluation.outcomes()),
            is_full,
            share: 1.0,
            folds: splits.len(),
            status: done.status,
        }))
    }

    pub(super) fn cross_validate(
        &self,
        candidate: &Candidate,
        splits: &[Split],
    ) -> Result<CrossValidation, Error> {
        let mut study = self.study.clone();
        study.settings.options = candidate.applied_to(&study.settings.options);
        study.score_on(splits, &self.oversight())
    }
}
