//! What a fit returns.

use std::iter::Sum;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{HasStatus, Status};

/// A `model` and its `report`.
pub type Fit<M> = mercer_estimator::Fit<M, Report>;

/// Why the solver stopped, and how close it came.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Why it stopped.
    pub status: Status,
    /// Summed over the targets, if there are several.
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

/// Bounds on the best objective that these landmarks allow, from kernel values in `f64`. They are
/// infinite if a stop left no time to measure the model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Certificate {
    /// The model's losses plus its penalty. The optimum is at most this.
    pub primal_objective: f64,
    /// The optimum is at least this.
    pub dual_objective: f64,
    /// Their difference.
    pub duality_gap: f64,
}

impl Certificate {
    /// What holds of any point.
    pub(crate) const UNKNOWN: Self = Self {
        primal_objective: f64::INFINITY,
        dual_objective: f64::NEG_INFINITY,
        duality_gap: f64::INFINITY,
    };

    pub(crate) fn new(primal_objective: f64, duality_gap: f64) -> Self {
        let dual_objective = primal_objective - duality_gap;
        if dual_objective.is_finite() {
            Self { primal_objective, dual_objective, duality_gap }
        } else {
            Self::UNKNOWN
        }
    }

    /// The gap as a fraction of the objective. This is what the tolerance bounds.
    pub fn relative_gap(&self) -> f64 {
        match self.duality_gap {
            gap @ (0.0 | f64::INFINITY) => gap,
            gap => gap / self.primal_objective.abs(),
        }
    }
}

impl Sum for Certificate {
    /// The certificate of several problems together.
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::new(0.0, 0.0), |all, part| {
            Self::new(
                all.primal_objective + part.primal_objective,
                all.duality_gap + part.duality_gap,
            )
        })
    }
}
