//! What a fit returns.

use std::time::Duration;

use mercer_monitor::{Monitor, Status};
use serde::{Deserialize, Serialize};

use crate::Certificate;

/// A model, and how its training went.
#[derive(Clone, Debug)]
pub struct Fit<M> {
    /// The best point reached, whatever the status.
    pub model: M,
    /// Why the solver stopped, and how close it came.
    pub report: Report,
    /// The same for each problem: one a class where each is set against the rest, or else one.
    pub parts: Vec<Part>,
}

/// Why the solver stopped, and how close it came.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The worst over all problems.
    pub status: Status,
    /// Summed over all problems.
    pub certificate: Certificate,
    /// Newton steps and passes of coordinate descent, over all problems.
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

impl<M> Fit<M> {
    pub(crate) fn new(model: M, parts: Vec<Part>, monitor: &Monitor<'_>) -> Self {
        let report = Report {
            status: parts.iter().map(|part| part.status).fold(Status::Optimal, Ord::max),
            certificate: parts.iter().map(|part| part.certificate).sum(),
            iterations: parts.iter().map(|part| part.iterations).sum(),
            elapsed: monitor.progress().elapsed,
        };
        Self { model, report, parts }
    }
}
