//! What a fit returns.

use std::time::Duration;

use mercer_estimator::{FitWithParts, HasStatus};
use mercer_monitor::{Monitor, Status};
use serde::{Deserialize, Serialize};

use crate::Certificate;

/// A `model`, its `report`, and in `parts` the same for each problem: one a class under
/// one-vs-rest, or else one.
pub type Fit<M> = FitWithParts<M, Report, Part>;

/// Why the solver stopped, and how close it came.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The worst over all problems.
    pub status: Status,
    /// Summed over all problems.
    pub certificate: Certificate,
    /// Newton steps and passes of coordinate descent, over all problems.
    #[doc(alias = "n_iter")]
    pub iterations: u64,
    /// Wall-clock time, packing included.
    pub elapsed: Duration,
}

/// How one problem went.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Why its solver stopped.
    pub status: Status,
    /// How close it came.
    pub certificate: Certificate,
    /// Newton steps and passes of coordinate descent.
    pub iterations: u64,
    /// Its multipliers that are not 0.
    pub support_vectors: usize,
}

impl HasStatus for Report {
    fn status(&self) -> Status {
        self.status
    }
}

pub(crate) fn fit_of<M>(model: M, parts: Vec<Part>, monitor: &Monitor<'_>) -> Fit<M> {
    let report = Report {
        status: parts.iter().map(|part| part.status).fold(Status::Optimal, Ord::max),
        certificate: parts.iter().map(|part| part.certificate).sum(),
        iterations: parts.iter().map(|part| part.iterations).sum(),
        elapsed: monitor.progress().elapsed,
    };
    Fit { model, report, parts }
}
