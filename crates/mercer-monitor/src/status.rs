use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a solver stopped. Up to `Infeasible` they are ordered from best to worst.
/// Model files hold their places, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The tolerance is met and the problem is convex.
    Optimal,
    /// The tolerance is met, but that bounds no gap: the problem is not known to be convex, or only
    /// a rule on the gradient was asked for.
    Stationary,
    /// `f64` cannot resolve the tolerance on this problem.
    PrecisionLimit,
    /// The iterations ran out.
    IterationLimit,
    /// The time ran out.
    TimeLimit,
    /// The observer asked to stop.
    Cancelled,
    /// The problem has no solution: for a hard margin, the classes are not separable, and for a
    /// ν they leave no margin.
    Infeasible,
    /// The objective falls without end.
    Unbounded,
    /// A function that had to be convex was seen to curve downwards.
    NotConvex,
    /// A function or its gradient gave NaN or infinity.
    NotFinite,
    /// A network ran all its epochs, or stopped improving. Nothing bounds its distance from an optimum.
    Trained,
}

impl Status {
    /// Whether the tolerance is met, or a network has been trained to its end.
    pub fn is_success(self) -> bool {
        matches!(self, Self::Optimal | Self::Stationary | Self::Trained)
    }

    /// The status that speaks for both: a failure before any success.
    pub fn worse(self, other: Self) -> Self {
        std::cmp::max_by_key(self, other, |&status| (!status.is_success(), status))
    }

    /// Whether a limit or the observer ended the work.
    pub fn is_stopped(self) -> bool {
        matches!(self, Self::IterationLimit | Self::TimeLimit | Self::Cancelled)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Optimal => "optimal",
            Self::Stationary => "stationary",
            Self::Trained => "trained",
            Self::PrecisionLimit => "precision limit",
            Self::IterationLimit => "iteration limit",
            Self::TimeLimit => "time limit",
            Self::Cancelled => "cancelled",
            Self::Infeasible => "infeasible",
            Self::Unbounded => "unbounded",
            Self::NotConvex => "not convex",
            Self::NotFinite => "not finite",
        })
    }
}
