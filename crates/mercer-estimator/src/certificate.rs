//! What weak duality proves of a model.

use std::iter::Sum;

use serde::{Deserialize, Serialize};

/// Bounds on the optimum, computed in `f64` from the user's own numbers. They are infinite
/// if a stop left no time to measure the model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Certificate {
    /// The model's penalty plus the cost of its losses. The optimum is at most this.
    pub primal_objective: f64,
    /// The optimum is at least this. LIBLINEAR's dual solvers print its negative.
    pub dual_objective: f64,
    /// Their difference.
    pub duality_gap: f64,
}

impl Certificate {
    /// What holds of a point that there was no time to measure.
    pub const UNKNOWN: Self = Self {
        primal_objective: f64::INFINITY,
        dual_objective: f64::NEG_INFINITY,
        duality_gap: f64::INFINITY,
    };

    /// Of a point with this objective, which is at most the gap above the optimum.
    pub fn new(primal_objective: f64, duality_gap: f64) -> Self {
        if (primal_objective, duality_gap) == (f64::INFINITY, f64::INFINITY) {
            return Self::UNKNOWN;
        }
        Self { primal_objective, dual_objective: primal_objective - duality_gap, duality_gap }
    }

    /// With `more` added to its gap.
    pub fn widened(self, more: f64) -> Self {
        Self::new(self.primal_objective, self.duality_gap + more)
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
            let primal = all.primal_objective + part.primal_objective;
            Self::new(primal, all.duality_gap + part.duality_gap)
        })
    }
}
