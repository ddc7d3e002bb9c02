//! The one problem under classification and regression. With f(x) = Σⱼ βⱼK(x, xⱼ) + b:
//!
//! ```text
//! primal   minimise ½‖w‖² + Σ upperᵢ·(yᵢ − f(xᵢ) − ε)₊ + Σ |lowerᵢ|·(f(xᵢ) − yᵢ − ε)₊
//! dual     maximise Σ yᵢβᵢ − ε Σ|βᵢ| − ½βᵀKβ    with lowerᵢ ≤ βᵢ ≤ upperᵢ and Σβᵢ = 0
//! ```
//!
//! Regression has bounds ±C. Classification has y = ±1 and ε = 0, and only the bound on y's side is
//! not 0, so that β = yα with 0 ≤ α ≤ C.

use mercer_kernel::{Expansion, KernelMatrix};
use mercer_monitor::{Monitor, Status};
use mercer_optim::smo::{Smo, Variable, Workspace};

use crate::{Certificate, Error};

/// One training row's part in the problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Example {
    pub(crate) row: usize,
    pub(crate) target: f64,
    pub(crate) lower: f64,
    pub(crate) upper: f64,
}

pub(crate) struct Dual {
    /// By rising row.
    pub(crate) examples: Vec<Example>,
    pub(crate) epsilon: f64,
}

pub(crate) struct Solved {
    /// Over training rows.
    pub(crate) expansion: Expansion,
    pub(crate) bias: f64,
    /// ‖w‖² = βᵀKβ.
    pub(crate) squared_norm: f64,
    pub(crate) status: Status,
    pub(crate) certificate: Certificate,
}

impl Dual {
    pub(crate) fn solve(
        &self,
        matrix: &KernelMatrix<'_>,
        solver: Smo,
        workspace: &mut Workspace,
        monitor: &Monitor<'_>,
    ) -> Result<Solved, Error> {
        let variable = |&Example { row, target, lower, upper }| Variable {
            point: row as u32,
            linear: -target,
            lower,
            upper,
            start: 0.0,
        };
        let problem = matrix.problem(self.examples.iter().map(variable).collect(), self.epsilon);
        let is_convex = problem.is_convex;
        let solution = solver.solve_in(workspace, problem, monitor)?;
        monitor.finish_problem();

        let (beta, bias) = (solution.beta, solution.multiplier);
        let (certificate, squared_norm) =
            solution.gradient.map_or((Certificate::UNKNOWN, f64::NAN), |mut sums| {
                sums.iter_mut()
                    .zip(&self.examples)
                    .for_each(|(sum, example)| *sum += example.target);
                Certificate::of(self, &beta, &sums, bias, is_convex)
            });
        // Where classes overlap, β grows without end until rounding swamps the scores.
        let overlaps = solution.status == Status::PrecisionLimit
            && self.is_hard()
            && certificate.primal_objective.is_infinite();
        let status = if overlaps { Status::Infeasible } else { solution.status };
        let support = self.examples.iter().zip(beta).filter(|&(_, beta)| beta != 0.0);
        let (centres, coefficients) =
            support.map(|(example, beta)| (example.row as u32, beta)).unzip();
        Ok(Solved {
            expansion: Expansion { centres, coefficients },
            bias,
            squared_norm,
            status,
            certificate,
        })
    }

    /// Whether no slack is allowed.
    pub(crate) fn is_hard(&self) -> bool {
        self.examples.iter().all(|example| example.upper - example.lower == f64::INFINITY)
    }
}
