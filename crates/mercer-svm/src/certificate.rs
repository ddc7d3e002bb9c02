//! How far a model is from the optimum, by weak duality and the KKT conditions.

use std::hint::select_unpredictable;
use std::time::Duration;

use mercer_monitor::Status;
use serde::{Deserialize, Serialize};

use crate::dual::{Dual, Example, l1_norm};
use crate::{FitWithParts, HasStatus};

/// A `model`, its `report`, and in `parts` a report for each pair of classes. Other models have one.
pub type Fit<M> = FitWithParts<M, Report>;

/// Why the solver stopped, and how close it came.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The worst over all pairs of classes.
    pub status: Status,
    /// Computed in `f64` from the user's own numbers.
    pub certificate: Certificate,
    /// Solver steps, over all pairs.
    pub iterations: u64,
    /// Wall-clock time, packing included.
    pub elapsed: Duration,
}

impl HasStatus for Report {
    fn status(&self) -> Status {
        self.status
    }
}

/// Bounds on the optimum. Over many pairs of classes, sums, and the largest violation.
///
/// A fit that was stopped with no time left to measure, or whose ν left no margin, has infinite bounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Certificate {
    /// ½‖w‖² plus the cost of the slack. On a convex problem the optimum is at most this.
    pub primal_objective: f64,
    /// On a convex problem the optimum is at least this. LIBSVM prints its negative.
    pub dual_objective: f64,
    /// Their difference. `None` unless the kernel is known to be positive semi-definite.
    pub duality_gap: Option<f64>,
    /// How far the scores are from those that the KKT conditions ask for: the largest shortfall
    /// upwards plus the largest downwards. This is what the tolerance bounds.
    pub kkt_violation: f64,
}

impl Certificate {
    pub(crate) const EMPTY: Self = Self {
        primal_objective: 0.0,
        dual_objective: 0.0,
        duality_gap: Some(0.0),
        kkt_violation: 0.0,
    };
    pub(crate) const UNKNOWN: Self = Self {
        primal_objective: f64::INFINITY,
        dual_objective: f64::NEG_INFINITY,
        duality_gap: None,
        kkt_violation: f64::INFINITY,
    };

    /// Judges β and b, given `sums` = Kβ. Also returns ‖w‖².
    pub(crate) fn of(
        dual: &Dual,
        beta: &[f64],
        sums: &[f64],
        bias: f64,
        is_convex: bool,
    ) -> (Self, f64) {
        let (mut squared_norm, mut gain, mut slack_cost, mut gap) = (0.0, 0.0, 0.0, 0.0);
        let (mut too_low, mut too_high, mut largest_slack) = (0.0f64, 0.0f64, 0.0f64);
        for ((&Example { target, lower, upper, .. }, &beta), &sum) in
            dual.examples.iter().zip(beta).zip(sums)
        {
            // How far the score is below and above its tube.
            let residual = target - (sum + bias);
            let (below, above) = (residual - dual.epsilon, -residual - dual.epsilon);
            let mut cost = 0.0;
            for (slack, price) in [(below, upper), (above, -lower)] {
                let is_charged = (slack > 0.0) & (price > 0.0);
                cost += select_unpredictable(is_charged, price * slack, 0.0);
                largest_slack = largest_slack.max(select_unpredictable(is_charged, slack, 0.0));
            }
            squared_norm += beta * sum;
            gain += beta * target - dual.epsilon * beta.abs();
            slack_cost += cost;
            // This row's failure of complementary slackness. No term is negative, so none cancels.
            gap += cost - beta.abs() * if beta > 0.0 { below } else { above };

            let rising = if beta >= 0.0 { below } else { -above };
            let falling = if beta <= 0.0 { above } else { -below };
            too_low = too_low.max(select_unpredictable(beta < upper, rising, 0.0));
            too_high = too_high.max(select_unpredictable(beta > lower, falling, 0.0));
        }
        let mut dual_objective = gain - squared_norm / 2.0;
        let mut primal_objective = squared_norm / 2.0 + slack_cost + bias * dual.sum;
        if let Some(price) = dual.l1_norm {
            // ε is the primal's to choose and pay for, so the dual has no such term.
            let (paid, dropped) = (dual.epsilon * price, dual.epsilon * l1_norm(beta));
            primal_objective += paid;
            dual_objective += dropped;
            gap += (paid - dropped).max(0.0);
        }
        let is_one_sided = |example: &Example| example.lower == 0.0 || example.upper == 0.0;
        if dual.is_hard() && dual.examples.iter().all(is_one_sided) {
            // Stretch w and b until every functional margin is at least 1.
            let margin = 1.0 - largest_slack;
            primal_objective =
                if margin > 0.0 { squared_norm / (2.0 * margin * margin) } else { f64::INFINITY };
            gap = (primal_objective - dual_objective).max(0.0);
        }
        let (duality_gap, kkt_violation) = (is_convex.then_some(gap), too_low + too_high);
        (Self { primal_objective, dual_objective, duality_gap, kkt_violation }, squared_norm)
    }

    /// The certificate of two problems together.
    pub(crate) fn join(self, other: Self) -> Self {
        Self {
            primal_objective: self.primal_objective + other.primal_objective,
            dual_objective: self.dual_objective + other.dual_objective,
            duality_gap: self.duality_gap.zip(other.duality_gap).map(|(a, b)| a + b),
            kkt_violation: self.kkt_violation.max(other.kkt_violation),
        }
    }
}
