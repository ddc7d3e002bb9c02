//! The AUC judges how a model ranks the rows, and not where it parts them. A tiny C can rank best
//! of all, yet give every row the same class.
//!
//! A setting's *gain* is the share of the baseline's mistakes that its predictions avoid.

use super::{Contest, Standings, Trial, usual_metric};
use crate::Error;

/// A winner that gains this much needs no second search.
const AMPLE_GAIN: f64 = 0.5;
/// Less could be chance, so that the commonest class may well be the best answer for every row.
const LEAST_GAIN: f64 = 0.1;

impl Contest<'_> {
    /// `found`, unless its winner gains under half of what another setting does. The best AUC among
    /// the most accurate settings then wins.
    pub(super) fn with_useful_threshold(&self, found: Standings) -> Result<Standings, Error> {
        let Some(best) = found.best.filter(|_| found.stopped.is_none()) else { return Ok(found) };
        let metric = usual_metric(self.study);
        let own = self.cross_validate(&found.trials[best].candidate, self.splits)?;
        if own.was_stopped() {
            return Ok(Standings { stopped: Some(own.status), ..found });
        }
        let baseline = own.evaluation.outcomes().baseline(metric).unwrap_or(0.0);
        let gain = |score: f64| (score - baseline) / (1.0 - baseline);
        let own = own.evaluation.score(metric).map_or(0.0, gain);
        if own >= AMPLE_GAIN {
            return Ok(found);
        }

        let accurate = self.by(metric)?;
        let most = accurate.best.map_or(0.0, |best| gain(accurate.trials[best].score));
        if !(most >= LEAST_GAIN && own < most / 2.0) {
            return Ok(Standings { stopped: accurate.stopped, ..found });
        }
        let is_useful = |trial: &&Trial| gain(trial.score) >= most / 2.0;
        let useful = self.race_best(accurate.best_first().filter(is_useful))?;
        Ok(if useful.best.is_some() {
            useful
        } else {
            Standings { stopped: useful.stopped, ..found }
        })
    }
}
