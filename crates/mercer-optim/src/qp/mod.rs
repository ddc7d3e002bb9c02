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

mod certificate;
mod direction;
mod error;
mod extremes;
mod gauge;
mod kkt;
mod polish;
mod problem;
mod proof;
mod regularisation;
mod rows;
mod scaling;
mod search;
mod sides;
mod springs;
mod start;
mod step;

pub use mercer_factor::Path;
use mercer_monitor::{Monitor, Status};

pub use self::certificate::Certificate;
use self::certificate::Point;
pub use self::error::{Constraint, Error};
use self::kkt::Kkt;
pub use self::problem::{NO_BOUND, Problem};
pub use self::proof::Proof;
use self::scaling::Units;
use self::search::{Budget, Search};

/// Steps that may fail to halve the error before a proof is sought that there is no optimum, and
/// then, if there is none, before the search is given up.
const PATIENCE: [usize; 2] = [15, 100];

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
    fn new(
        problem: &Problem,
        mut point: Point,
        status: Status,
        proof: Option<Proof>,
        iterations: u64,
    ) -> Self {
        let certificate = point.certificate(problem);
        let row_values = point.values.split_off(problem.variables());
        let y = point.multipliers.split_off(problem.variables());
        Self {
            status,
            x: point.values,
            row_values,
            y,
            z: point.multipliers,
            certificate,
            proof,
            iterations,
        }
    }
}

/// Solves problems, and keeps its analysis of the last one's pattern of zeros for the next.
pub struct Solver {
    tolerance: f64,
    kkt: Option<Kkt>,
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
        self.kkt.as_ref().map(Kkt::path)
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
        if let Some(proof) = problem.crossed().map(Proof::Crossed) {
            return Ok(Solution::new(
                problem,
                Point::origin(problem),
                proof.status(),
                Some(proof),
                0,
            ));
        }
        let units = Units::new(problem);
        let scaled = units.scale(problem);
        let kkt = Kkt::new(&scaled, self.kkt.take(), monitor.limits().memory)?;
        let kkt = self.kkt.insert(kkt);
        if !kkt.is_convex(&scaled) {
            return Err(Error::NotConvex);
        }
        let budget = Budget { monitor, iterations: 0.into() };
        let mut search = Search::new(&scaled, &units, kkt, self.tolerance);
        let answer = |status, point, proof| {
            let point = units.unscale(&point, problem);
            Ok(Solution::new(problem, point, status, proof, budget.iterations.get()))
        };
        let mut status = search.run(&budget, PATIENCE[0]);
        if status == Status::PrecisionLimit {
            if let Some((proof, nearest)) = proof::find(&scaled, &units, &budget) {
                return answer(proof.status(), nearest, Some(proof));
            }
            status = search.run(&budget, PATIENCE[1]);
        }
        let (status, point) = search.finish(status);
        answer(status, point, None)
    }
}
