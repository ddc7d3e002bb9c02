//! The KKT system of every step. With the slacks eliminated, each side is a quadratic penalty k on
//! how far the step in its variable or row is from a target t:
//!
//! ```text
//! minimise  ½Δxᵀ(P + ρI)Δx + rᵀΔx + Σ ½k(sign · Δv − t)²
//! ```
//!
//! The side's multiplier changes by k(sign · Δv − t). The start, Newton's step and the polish differ
//! only in k and t. The penalties on one variable or row add up to one, so the system has a line
//! for each and its pattern never changes.

use mercer_factor::BadPivot;
use mercer_linalg::simd::vectorized;

use super::kkt_solver::KktSolver;
use super::problem::Problem;
use super::regularisation::Regularisation;
use super::residuals::Residuals;
use super::sides::{Side, sides};
use crate::vectors::larger;

/// Stands for no penalty at all, whose inverse would be infinite.
const LEAST_PENALTY: f64 = 1e-150;

pub(super) struct KktSystem<'a> {
    pub(super) problem: &'a Problem,
    /// The inequalities, and then the equations.
    pub(super) sides: Vec<Side>,
    pub(super) inequalities: usize,
    pub(super) kkt: &'a mut KktSolver,
    pub(super) penalties: Vec<f64>,
    pub(super) targets: Vec<f64>,
    /// That of the last factorisation.
    pub(super) rho: f64,
    /// Each side's part of `totals`.
    shares: Vec<f64>,
    totals: Vec<f64>,
    /// Each row's δ.
    deltas: Vec<f64>,
    /// The mean of each variable's and row's targets, weighted by `shares`.
    centres: Vec<f64>,
    right_side: Vec<f64>,
    /// Δx, and then Δy.
    solution: Vec<f64>,
    scratch: Vec<f64>,
}

impl<'a> KktSystem<'a> {
    pub(super) fn new(problem: &'a Problem, kkt: &'a mut KktSolver) -> Self {
        let (sides, inequalities) = sides(problem);
        let each_side = || vec![0.0; sides.len()];
        let each_line = || vec![0.0; problem.size()];
        Self {
            problem,
            kkt,
            penalties: each_side(),
            targets: each_side(),
            rho: 0.0,
            shares: each_side(),
            totals: each_line(),
            deltas: vec![0.0; problem.matrix.len()],
            centres: each_line(),
            right_side: each_line(),
            solution: each_line(),
            scratch: each_line(),
            sides,
            inequalities,
        }
    }

    /// Prepares for any targets with the present penalties.
    pub(super) fn factor(&mut self, regularisation: Regularisation) -> Result<(), BadPivot> {
        let Regularisation { rho, eta, .. } = regularisation;
        let (sides, problem) = (&self.sides, self.problem);
        self.rho = rho;
        self.totals.fill(0.0);
        sides.iter().zip(&self.penalties).for_each(|(side, k)| self.totals[side.index] += k);
        for ((share, side), k) in self.shares.iter_mut().zip(sides).zip(&self.penalties) {
            *share = k / larger(self.totals[side.index], LEAST_PENALTY);
        }
        let (columns, rows) = self.kkt.added.split_at_mut(problem.variables());
        vectorized(
            #[inline(always)]
            || {
                columns.iter_mut().zip(&self.totals).for_each(|(to, total)| *to = rho + total);
                let each = self.scratch.iter_mut().zip(&*columns).zip(&problem.diagonal);
                for ((to, added), p) in each {
                    *to = eta / (added + p);
                }
                problem.matrix.weigh_squares(&self.scratch, &mut self.deltas);
                let totals = &self.totals[columns.len()..];
                for ((added, &total), delta) in rows.iter_mut().zip(totals).zip(&self.deltas) {
                    *added = -1.0 / larger(total, LEAST_PENALTY) - delta;
                }
            },
        );
        self.kkt.factor(problem)
    }

    /// Solves for the present targets, with r = `residual`.
    pub(super) fn solve(&mut self, residual: &[f64]) {
        self.centres.fill(0.0);
        for ((side, share), target) in self.sides.iter().zip(&self.shares).zip(&self.targets) {
            self.centres[side.index] += share * side.sign * target;
        }
        self.right_side.copy_from_slice(&self.centres);
        for ((side, total), r) in self.right_side.iter_mut().zip(&self.totals).zip(residual) {
            *side = *side * total - r;
        }
        self.solution.copy_from_slice(&self.right_side);
        self.kkt.factors.solve(&mut self.solution);
    }

    /// See [`KktSolver::refine`].
    pub(super) fn refine(&mut self, error: impl Fn(&[f64], &[f64]) -> f64) -> f64 {
        self.kkt.refine(self.problem, &self.right_side, &mut self.solution, error)
    }

    /// The primal and dual residuals that δ and ρ leave after a whole step.
    pub(super) fn regularisation_error(&mut self, residuals: &Residuals<'_>, rho: f64) -> [f64; 2] {
        let (x, y) = self.solution.split_at(self.problem.variables());
        let primal = &mut self.scratch[..y.len()];
        primal.iter_mut().zip(&self.deltas).zip(y).for_each(|((to, delta), y)| *to = delta * y);
        [residuals.primal.of(primal), rho * residuals.dual.of(x)]
    }

    /// Δx.
    pub(super) fn primal_step(&self) -> &[f64] {
        &self.solution[..self.problem.variables()]
    }

    /// The change in each side's multiplier. A row's comes from Δy, since a large penalty would
    /// magnify the rounding in AΔx.
    pub(super) fn dual_step(&self, changes: &mut [f64]) {
        let variables = self.problem.variables();
        let each = self.penalties.iter().zip(&self.targets).zip(&self.shares);
        let sides = changes.iter_mut().zip(&self.sides);
        for ((change, side), ((k, target), share)) in sides.zip(each) {
            let found = side.sign * self.solution[side.index];
            *change = if side.index < variables {
                k * (found - target)
            } else {
                k * (side.sign * self.centres[side.index] - target) + share * found
            };
        }
    }
}
