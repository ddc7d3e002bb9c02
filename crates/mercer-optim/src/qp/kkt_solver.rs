//! Factors and solves the KKT matrix, in which only the diagonal changes:
//!
//! ```text
//! ┌ P + D₁   Aᵀ  ┐
//! └   A     −D₂  ┘      with D₁, D₂ > 0
//! ```

use std::sync::Arc;

use mercer_factor::{BadPivot, Ldlt, TooLarge};
use mercer_monitor::{Monitor, Status};

use super::budget::wait_for;
use super::problem::Problem;

const REFINEMENTS: usize = 5;
/// A pattern of fewer entries is ordered in hundredths of a second.
const LARGE_PATTERN: usize = 50_000;

pub(super) struct KktSolver {
    variables: usize,
    pattern: Arc<Vec<[u32; 2]>>,
    pub(super) factors: Ldlt,
    pub(super) is_reused: bool,
    /// D₁, and then −D₂.
    pub(super) added: Vec<f64>,
    residual: Vec<f64>,
    scratch: Vec<f64>,
}

impl KktSolver {
    /// Takes over the analysis of `earlier` where the pattern is the same. The inner error is a stop.
    pub(super) fn new(
        problem: &Problem,
        earlier: Option<Self>,
        monitor: &Monitor<'_>,
    ) -> Result<Result<Self, Status>, TooLarge> {
        let (variables, size) = (problem.variables(), problem.size());
        let mut pattern = Vec::new();
        for (rows, first) in [(&problem.triangle, 0), (&problem.matrix, variables)] {
            rows.visit(|row, column, _| pattern.push([(first + row) as u32, column as u32]));
        }
        let pattern = Arc::new(pattern);
        let earlier = earlier.filter(|kkt| {
            (kkt.variables, kkt.added.len(), &kkt.pattern) == (variables, size, &pattern)
        });
        let is_reused = earlier.is_some();
        let (shared, memory) = (pattern.clone(), monitor.limits().memory);
        let analyse = move || Ldlt::analyse(size, variables, &shared, memory);
        let mut factors = match earlier {
            Some(earlier) => earlier.factors,
            None if pattern.len() < LARGE_PATTERN => analyse()?,
            None => match wait_for(analyse, monitor) {
                Ok(factors) => factors?,
                Err(status) => return Ok(Err(status)),
            },
        };
        factors.set_off_diagonal(&[&problem.triangle.values[..], &problem.matrix.values].concat());
        let [added, residual, scratch] = [(); 3].map(|()| vec![0.0; size]);
        Ok(Ok(Self { variables, pattern, factors, is_reused, added, residual, scratch }))
    }

    /// A lower bound on a factorisation's, since for its cost in solves a dense one is the cheapest.
    pub(super) fn multiplications(&self) -> f64 {
        (6.0 * self.factors.solves_per_factor()).powi(3) / 6.0
    }

    /// Whether P, less this `diagonal`, is positive semi-definite.
    pub(super) fn exceeds(&mut self, problem: &Problem, diagonal: &[f64]) -> bool {
        // A huge D₂ cuts the rows off.
        self.added.fill(-1e200);
        self.added.iter_mut().zip(diagonal).for_each(|(to, entry)| *to = 1e-100 - entry);
        self.factor(problem).is_ok()
    }

    pub(super) fn factor(&mut self, problem: &Problem) -> Result<(), BadPivot> {
        self.scratch.copy_from_slice(&self.added);
        self.scratch.iter_mut().zip(&problem.diagonal).for_each(|(entry, p)| *entry += p);
        self.factors.factor(&self.scratch)
    }

    /// Iterative refinement, until the `error` of the two blocks' residuals is at most 1 or falls
    /// too slowly. Returns that error.
    pub(super) fn refine(
        &mut self,
        problem: &Problem,
        right_side: &[f64],
        solution: &mut [f64],
        error: impl Fn(&[f64], &[f64]) -> f64,
    ) -> f64 {
        let measure = |kkt: &mut Self, solution: &[f64]| {
            kkt.set_residual(problem, right_side, solution);
            let (top, bottom) = kkt.residual.split_at(kkt.variables);
            error(top, bottom)
        };
        let mut least = measure(self, solution);
        for _ in 0..REFINEMENTS {
            if least <= 1.0 {
                break;
            }
            self.factors.solve(&mut self.residual);
            let refined: Vec<_> =
                solution.iter().zip(&self.residual).map(|(x, over)| x - over).collect();
            let (before, after) = (least, measure(self, &refined));
            if after < before {
                solution.copy_from_slice(&refined);
                least = after;
            }
            if least > 0.3 * before {
                break;
            }
        }
        least
    }

    fn set_residual(&mut self, problem: &Problem, right_side: &[f64], solution: &[f64]) {
        let lines = self.added.iter().zip(solution).zip(right_side);
        self.residual.iter_mut().zip(lines).for_each(|(to, ((added, x), b))| *to = added * x - b);
        let (x, y) = solution.split_at(self.variables);
        let (top, bottom) = self.residual.split_at_mut(self.variables);
        problem.matrix.multiply(x, bottom, y, top);
        problem.add_quadratic(x, top, &mut self.scratch[..self.variables]);
    }
}
