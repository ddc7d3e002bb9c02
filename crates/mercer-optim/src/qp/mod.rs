//! Convex quadratic programs, sparse or dense, by a primal-dual interior-point method:
//!
//! ```text
//! minimise    ½xᵀPx + qᵀx + c
//! subject to  l ≤ Ax ≤ u,   and bounds on x
//! ```
//!
//! ```
//! use mercer_optim::qp::{Problem, Solver};
//!
//! // x₁² + 2x₂² − 2x₁, with x₁ + x₂ = 1 and x ≥ 0.
//! let problem = Problem::new(2)
//!     .quadratic(&[[2.0, 0.0], [0.0, 4.0]])?
//!     .linear(&[-2.0, 0.0])?
//!     .rows(&[[1.0, 1.0]], &[1.0], &[1.0])?
//!     .bounds(&[0.0; 2], &[f64::INFINITY; 2])?;
//! let solution = Solver::default().solve(&problem, &Default::default())?;
//! assert!(solution.status.is_success());
//! assert!((solution.x[0] - 1.0).abs() < 1e-9 && solution.x[1].abs() < 1e-9);
//! # Ok::<(), mercer_optim::qp::Error>(())
//! ```

mod boundedness;
mod budget;
mod certificate;
mod compensated;
mod convexity;
mod direction;
mod equilibration;
mod error;
mod kkt_solver;
mod kkt_system;
mod optimality;
mod point;
mod polish;
mod problem;
mod proof;
mod regularisation;
mod residuals;
mod rows;
mod search;
mod sides;
mod solve;
mod start;
mod step;

pub use mercer_factor::Path;
use mercer_monitor::{Monitor, Status};

use self::budget::Budget;
pub use self::certificate::Certificate;
use self::certificate::Evaluation;
use self::convexity::least_curvature;
use self::equilibration::Equilibration;
pub use self::error::{Constraint, Error};
use self::kkt_solver::KktSolver;
use self::optimality::Criterion;
pub use self::problem::{NO_BOUND, Problem};
pub use self::proof::Proof;
use self::solve::{Outcome, solve};
use crate::vectors::first_crossed;

/// What a solve found, in the problem's own units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Why it stopped.
    pub status: Status,
    /// The best point. With a proof, the one that is nearest to feasible.
    pub x: Vec<f64>,
    /// Ax.
    pub row_values: Vec<f64>,
    /// The rows' multipliers: positive at an upper bound, and negative at a lower one.
    pub y: Vec<f64>,
    /// The multipliers of the bounds on x, likewise. At the optimum, Px + q + Aᵀy + z = 0.
    pub z: Vec<f64>,
    /// The objective, residuals and gap of this point.
    pub certificate: Certificate,
    /// Where the status is infeasible or unbounded, why.
    pub proof: Option<Proof>,
    /// Newton steps.
    pub iterations: u64,
}

impl Solution {
    fn new(Outcome { status, point, proof }: Outcome<'_>, iterations: u64) -> Self {
        let certificate = point.certificate();
        let Evaluation { x, multipliers: mut z, values, .. } = point;
        let row_values = values[x.len()..].iter().map(|value| value.value()).collect();
        Self { status, y: z.split_off(x.len()), x, row_values, z, certificate, proof, iterations }
    }
}

/// Solves problems, and keeps its analysis of the last one's pattern of zeros for the next.
pub struct Solver {
    tolerance: f64,
    kkt: Option<KktSolver>,
}

impl Default for Solver {
    fn default() -> Self {
        Self { tolerance: 1e-8, kkt: None }
    }
}

impl Solver {
    /// Sets the largest relative residual and gap to accept. The default is 10⁻⁸.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// How the last problem's systems were factored.
    pub fn path(&self) -> Option<Path> {
        self.kkt.as_ref().map(|kkt| kkt.factors.path())
    }

    /// Whether the last solve took its ordering and symbolic factorisation from the one before.
    pub fn has_reused_analysis(&self) -> bool {
        self.kkt.as_ref().is_some_and(|kkt| kkt.is_reused)
    }

    /// Solves `problem` on the current rayon pool. The memory limit bounds the factorisation.
    pub fn solve(&mut self, problem: &Problem, monitor: &Monitor<'_>) -> Result<Solution, Error> {
        if !(self.tolerance > 0.0 && self.tolerance < 1.0) {
            return Err(Error::Tolerance(self.tolerance));
        }
        let unstarted = |status, proof| {
            Ok(Solution::new(Outcome { status, point: Evaluation::origin(problem), proof }, 0))
        };
        if let Some(index) = first_crossed(&problem.lower, &problem.upper) {
            return unstarted(Status::Infeasible, Some(Proof::Crossed(problem.constraint(index))));
        }
        let scaling = &Equilibration::new(problem);
        let scaled = scaling.scale(problem);
        let kkt = match KktSolver::new(&scaled, self.kkt.take(), monitor)? {
            Ok(kkt) => self.kkt.insert(kkt),
            Err(status) => return unstarted(status, None),
        };
        let budget = Budget::new(monitor);
        if let Err(status) = budget.begin(kkt.multiplications()) {
            return unstarted(status, None);
        }
        let curvature = &scaling.unscale_curvature(least_curvature(&scaled, kkt)?);
        let criterion = Criterion { problem, scaling, curvature, tolerance: self.tolerance };
        let outcome = solve(&criterion, &scaled, kkt, &budget);
        let mut solution = Solution::new(outcome, budget.iterations.get());
        let concave_gap = criterion.concave_gap(&solution.x, solution.status);
        solution.certificate.duality_gap += concave_gap;
        solution.certificate.dual_objective -= concave_gap;
        Ok(solution)
    }
}
