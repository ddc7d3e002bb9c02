//! What a search finds.

use std::cmp::Ordering;
use std::time::Duration;

use mercer_data::metrics::SelectionScore;
use mercer_linalg::sort;
use serde::{Deserialize, Serialize};

use crate::{Fit, Status};

/// One point of a search.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Setting {
    /// C.
    pub c: f64,
    /// γ, if the kernel has one.
    pub gamma: Option<f64>,
    /// ε, in a regression.
    pub epsilon: Option<f64>,
}

impl Setting {
    /// The simpler model comes first: a smaller C, then a smaller γ, then a wider tube.
    pub(super) fn by_simplicity(&self, other: &Self) -> Ordering {
        let key = |setting: &Self| (setting.c, setting.gamma, setting.epsilon.map(|e| -e));
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }
}

/// A setting, and how well it predicted rows that it was not trained on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// What was tried.
    pub setting: Setting,
    /// Of its predictions in all its splits together. Higher is better.
    pub score: f64,
    /// How far below `score` another trial may be, and still tie with it.
    pub margin: f64,
    /// The finer score that decides among those that tie with the highest, or else 0.
    pub tie_break: f64,
    /// Whether it was trained on all the training rows of every split, to the full tolerance. If
    /// not, the score is only an estimate, and as a rule a low one.
    pub is_full: bool,
    /// The share of each split's training rows that it was trained on.
    pub share: f64,
    /// How many of the splits it was tried on.
    pub splits: usize,
    /// The worst among its fits: a success if they all met their tolerance.
    pub status: Status,
}

impl Trial {
    /// One on all the training rows of so many `splits`, which are all that there are.
    pub(crate) fn full(
        setting: Setting,
        merit: SelectionScore,
        splits: usize,
        status: Status,
    ) -> Self {
        let SelectionScore { score, margin, tie_break } = merit;
        Self { setting, score, margin, tie_break, is_full: true, share: 1.0, splits, status }
    }

    /// Sorts trials of one budget from the best down. What still ties goes to the simpler model.
    pub(super) fn rank<T>(items: &mut [T], trial: impl Fn(&T) -> Self) {
        sort::by(items, |a, b| trial(a).setting.by_simplicity(&trial(b).setting));
        SelectionScore::rank(items, |item| {
            let Self { score, margin, tie_break, .. } = trial(item);
            SelectionScore { score, margin, tie_break }
        });
    }

    /// The more thorough comes first.
    fn by_budget(&self, other: &Self) -> Ordering {
        other
            .share
            .total_cmp(&self.share)
            .then((other.splits, other.is_full).cmp(&(self.splits, self.is_full)))
    }
}

/// All that a search tried.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trials {
    /// The most thorough trial of each setting, by rising C and then γ.
    pub all: Vec<Trial>,
    /// The best of the full trials. A search that is stopped before it has one gives the best of
    /// its most thorough trials, or `None` if it finished none at all.
    pub best: Option<Trial>,
    /// `TimeLimit` or `Cancelled` if the search was stopped, and else the status of the best trial.
    pub status: Status,
    /// Wall-clock time.
    pub elapsed: Duration,
}

impl Trials {
    /// `stop` says why, if some trials were left unfinished.
    pub(crate) fn new(mut all: Vec<Trial>, stop: Option<Status>, elapsed: Duration) -> Self {
        sort::by(&mut all, |a, b| a.setting.by_simplicity(&b.setting).then(a.by_budget(b)));
        all.dedup_by_key(|trial| trial.setting);
        let best = leaders(&all).first().copied();
        let status = stop.or(best.map(|best| best.status)).unwrap_or(Status::TimeLimit);
        Self { all, best, status, elapsed }
    }
}

/// The most thorough of `trials`, from the best down.
pub(super) fn leaders(trials: &[Trial]) -> Vec<Trial> {
    let most = trials.iter().min_by(|a, b| a.by_budget(b));
    let is_thorough = |trial: &Trial| most.is_some_and(|most| trial.by_budget(most).is_eq());
    let mut leaders: Vec<Trial> = trials.iter().copied().filter(is_thorough).collect();
    Trial::rank(&mut leaders, |&trial| trial);
    leaders
}

/// A search, and its winner fitted to all the rows.
#[derive(Clone, Debug)]
pub struct Tuned<M> {
    /// The search.
    pub trials: Trials,
    /// With the best setting or, if no trial was finished, with the settings as they were given.
    pub fit: Fit<M>,
}
