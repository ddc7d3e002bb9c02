//! The answer, in the user's own terms.

use std::fmt;

use mercer_monitor::Status;

use super::Program;
use super::problem::Problem;
use super::run::End;
use crate::vectors::{largest, largest_of};

/// One of a program's functions. Constraints of a kind count from 0, as they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Role {
    Objective,
    Inequality(usize),
    Equality(usize),
}

/// What is wrong with a function.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Fault {
    /// Halfway between the `ends`, it is above the mean of its values there. For an equality, it is
    /// above or below.
    NotConvex { function: Role, ends: [Vec<f64>; 2] },
    /// Its value or a derivative is NaN or infinite at x, or as near to x as a step can go.
    NotFinite { function: Role },
}

/// A point of the dual problem.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Multipliers {
    /// λ, each at least 0.
    pub inequalities: Vec<f64>,
    /// ν.
    pub equalities: Vec<f64>,
}

/// The KKT conditions, each by its largest entry and in the user's units. Bounds count as
/// inequalities. The fourth condition, λ ≥ 0, always holds exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Residuals {
    /// |∇f + Σ λᵢ∇gᵢ + Σ νⱼ∇hⱼ + the bounds' multipliers|.
    pub stationarity: f64,
    /// max(gᵢ, 0) and |hⱼ|.
    pub feasibility: f64,
    /// |λᵢgᵢ|.
    pub complementarity: f64,
}

/// Where the solver ended, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Why it stopped.
    pub status: Status,
    /// After any limit, the feasible point with the lowest objective. If none was feasible, and
    /// for `Infeasible`, the one that comes nearest.
    pub x: Vec<f64>,
    /// For `Infeasible` they are the proof: Σ λᵢgᵢ + Σ νⱼhⱼ > 0 everywhere within the bounds.
    pub multipliers: Multipliers,
    /// One for each variable: above 0 at its upper bound, and below 0 at its lower.
    pub bound_multipliers: Vec<f64>,
    /// f(x).
    pub objective: f64,
    /// q(λ, ν), by the Lagrangian's quadratic model at x; [`Program::dual`] needs no model. It is
    /// ∞ for `Infeasible`, and −∞ for any other status but `Optimal`.
    pub dual_objective: f64,
    /// How well the KKT conditions hold.
    pub residuals: Residuals,
    /// Newton steps.
    pub iterations: u64,
    /// The evidence for `NotConvex` and `NotFinite`.
    pub fault: Option<Fault>,
}

impl Solution {
    /// The duality gap. It can be a little below 0 where x is a little infeasible.
    pub fn gap(&self) -> f64 {
        self.objective - self.dual_objective
    }

    pub(super) fn new(program: &Program<'_>, problem: &Problem<'_>, end: End) -> Self {
        let End { status, point, weights, witness, non_finite, .. } = end;
        let first_equality = problem.inequalities.end;
        let role = |k: usize| match k {
            0 => Role::Objective,
            _ if k < first_equality => Role::Inequality(k - 1),
            _ => Role::Equality(k - first_equality),
        };
        let inequalities = 1..1 + program.inequalities.len();
        let equalities = first_equality..first_equality + program.equalities.len();
        let mut of_bounds = weights.clone();
        of_bounds[..inequalities.end].fill(0.0);
        of_bounds[equalities.clone()].fill(0.0);
        let products = problem.inequalities.clone().map(|k| weights[k] * point.values[k]);
        let residuals = Residuals {
            stationarity: largest(&point.lagrangian_gradient(&weights)),
            feasibility: problem.worst_violation(&point),
            complementarity: largest_of(products),
        };
        let function = role(non_finite);
        let fault = match witness {
            Some((k, ends)) => Some(Fault::NotConvex { function: role(k), ends }),
            None if status == Status::NotFinite => Some(Fault::NotFinite { function }),
            None => None,
        };
        Self {
            status,
            multipliers: Multipliers {
                inequalities: weights[inequalities].to_vec(),
                equalities: weights[equalities].to_vec(),
            },
            bound_multipliers: point.lagrangian_gradient(&of_bounds),
            objective: point.values[0],
            dual_objective: match status {
                Status::Optimal => end.dual,
                Status::Infeasible => f64::INFINITY,
                _ => f64::NEG_INFINITY,
            },
            residuals,
            iterations: end.iterations,
            fault,
            x: point.x,
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Objective => write!(formatter, "the objective"),
            Self::Inequality(index) => write!(formatter, "inequality {index}"),
            Self::Equality(index) => write!(formatter, "equality {index}"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotConvex { function, ends: [a, b] } => {
                let shape = if matches!(function, Role::Equality(_)) { "affine" } else { "convex" };
                write!(formatter, "{function} is not {shape} between {a:?} and {b:?}")
            }
            Self::NotFinite { function } => write!(
                formatter,
                "{function} is not finite at or beside x; start inside its domain, and state the domain's edges as bounds"
            ),
        }
    }
}
