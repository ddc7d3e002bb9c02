//! How a blend's training went.

use mercer_estimator::shared::{HasStatus, Status};

use crate::Family;

/// How a [`Blend`](crate::Blend)'s training went.
#[derive(Clone, Debug)]
pub struct BlendReport {
    /// `Trained`, unless a limit or the observer ended it.
    pub status: Status,
    /// The families that were trained, the best first.
    pub leaderboard: Vec<Entry>,
    /// The rows that were held out, rising. In a large table, or with times, they are only some.
    pub rows: Vec<usize>,
    /// The fold in which each was held out, from 0.
    pub folds: Vec<u32>,
    /// For each, the prediction or the probability of each class. Neither the members nor the
    /// blend weights that made it had seen its fold.
    pub out_of_fold: Vec<f64>,
    /// Their log loss, or their mean squared error.
    pub loss: f64,
    /// The same for the best constant.
    pub baseline_loss: f64,
}

/// One family's place in a leaderboard.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Which it is.
    pub family: Family,
    /// Why its training ended.
    pub status: Status,
    /// Its weight in the blend. At 0 it is left out of the model.
    pub weight: f64,
    /// As [`BlendReport::out_of_fold`], for this family alone.
    pub out_of_fold: Vec<f64>,
    /// Their log loss, or their mean squared error.
    pub loss: f64,
    /// How long it took.
    pub seconds: f64,
}

impl HasStatus for BlendReport {
    fn status(&self) -> Status {
        self.status
    }
}
