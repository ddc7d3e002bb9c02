//! What a fit returns.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Certificate, HasStatus, Status};

/// A `model` and its `report`.
pub type Fit<M> = mercer_estimator::Fit<M, Report>;

/// Why the solver stopped, and how close it came.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Why it stopped.
    pub status: Status,
    /// Of the best model that these landmarks allow. It is summed over the targets.
    pub certificate: Certificate,
    /// Steps of conjugate gradients. Each is one pass over the rows.
    #[doc(alias = "n_iter")]
    pub iterations: u64,
    /// Wall-clock time.
    pub elapsed: Duration,
}

impl HasStatus for Report {
    fn status(&self) -> Status {
        self.status
    }
}
