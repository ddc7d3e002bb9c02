use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Status;

/// A model, and how its training went.
pub type Fit<Model, R = Report> = mercer_estimator::Fit<Model, R>;

/// The mean losses of one epoch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    /// Over its batches, each as it was met.
    pub training_loss: f64,
    /// Over the held-out rows, at its end.
    pub validation_loss: Option<f64>,
}

impl Epoch {
    pub(super) fn loss(&self) -> f64 {
        self.validation_loss.unwrap_or(self.training_loss)
    }
}

/// How training went. A network has no certificate: the held-out loss is the evidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// `Trained`, or why it stopped before that. After `NotFinite` the network has its last good weights.
    pub status: Status,
    /// Those that were finished.
    pub epochs: Vec<Epoch>,
    /// The epoch, from 0, at whose end the network's weights were taken. None if they are from
    /// before the first, or from the middle of one.
    pub kept_epoch: Option<usize>,
    /// Whether the patience ran out.
    pub has_stopped_early: bool,
    /// Steps taken.
    pub steps: u64,
    /// Which start this was, from 0.
    pub restart: usize,
    /// The time of this call.
    pub elapsed: Duration,
}

impl Report {
    /// Whether it went far enough for its weights to be more than a random draw: an epoch, or 20 steps.
    pub fn has_learnt(&self) -> bool {
        !self.epochs.is_empty() || self.steps >= 20
    }

    /// The held-out loss of the weights that were kept.
    pub fn validation_loss(&self) -> Option<f64> {
        self.epochs.get(self.kept_epoch?)?.validation_loss
    }

    pub(super) fn loss(&self) -> f64 {
        self.kept_epoch.and_then(|kept| self.epochs.get(kept)).map_or(f64::INFINITY, Epoch::loss)
    }
}
