use std::time::Duration;

use mercer_monitor::{Monitor, Status};
use serde::{Deserialize, Serialize};

use crate::Certificate;
use crate::schedule::Run;

/// A `model`, and the `report` of its training.
pub type Fit<M> = mercer_estimator::Fit<M, Report>;

/// Why the perceptron stopped, and its margins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// A success exactly when the model separates the training rows: `Optimal`, or `Stationary` if
    /// the kernel is not known to be positive semi-definite.
    pub status: Status,
    /// Measured on the training rows, with the model that is returned.
    pub certificate: Certificate,
    /// Updates, over all passes and machines.
    pub mistakes: u64,
    /// The most whole passes that any machine made.
    #[doc(alias = "n_iter")]
    pub passes: u64,
    /// Wall-clock time.
    pub elapsed: Duration,
}

impl mercer_estimator::HasStatus for Report {
    fn status(&self) -> Status {
        self.status
    }
}

impl Report {
    pub(crate) fn of(runs: &[Run], certificate: Certificate, monitor: &Monitor<'_>) -> Self {
        let status = match (certificate.is_separated(), certificate.radius) {
            (true, Some(_)) => Status::Optimal,
            (true, None) => Status::Stationary,
            // After a clean pass, only rounding can leave a row on the wrong side.
            (false, _) => runs.iter().map(|run| run.status).fold(Status::PrecisionLimit, Ord::max),
        };
        Self {
            status,
            certificate,
            mistakes: runs.iter().map(|run| run.mistakes).sum(),
            passes: runs.iter().map(|run| run.passes).max().unwrap_or(0),
            elapsed: monitor.progress().elapsed,
        }
    }
}
