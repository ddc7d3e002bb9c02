//! Every step solves one kind of problem. Each side is a spring of some stiffness k, which pulls
//! its variable or row towards a displacement t:
//!
//! ```text
//! minimise  ½Δxᵀ(P + ρI)Δx + rᵀΔx + Σ ½k(sign · Δv − t)²
//! ```
//!
//! The force in a spring, k(sign · Δv − t), is the change in its multiplier. The start, Newton's
//! step and the polish differ only in k and t. The springs on one variable or row act as one, of
//! their total stiffness, so the system has a line for each and its pattern never changes.

use mercer_factor::BadPivot;
use mercer_linalg::simd::vectorized;

use super::extremes::larger;
use super::gauge::Gauge;
use super::kkt::Kkt;
use super::problem::Problem;
use super::regularisation::Regularisation;
use super::sides::Sides;

/// Stands for no spring at all, whose inverse would be infinite.
const SLACKEST: f64 = 1e-150;

pub(super) struct Springs<'a> {
    pub(super) problem: &'a Problem,
    pub(super) sides: Sides,
    pub(super) kkt: &'a mut Kkt,
    pub(super) stiffness: Vec<f64>,
    pub(super) targets: Vec<f64>,
    /// Each side's part of `totals`.
    shares: Vec<f64>,
    totals: Vec<f64>,
    /// Each row's δ.
    give: Vec<f64>,
    /// Where the springs of each variable and row balance.
    rests: Vec<f64>,
    right_side: Vec<f64>,
    /// Δx, and then Δy.
    solution: Vec<f64>,
    scratch: Vec<f64>,
}

impl<'a> Springs<'a> {
    pub(super) fn new(problem: &'a Problem, kkt: &'a mut Kkt) -> Self {
        let sides = Sides::new(problem);
        let each_side = || vec![0.0; sides.all.len()];
        let each_line = || vec![0.0; problem.size()];
        Self {
            problem,
            kkt,
            stiffness: each_side(),
            targets: each_side(),
            shares: each_side(),
            totals: each_line(),
            give: vec![0.0; problem.matrix.len()],
            rests: each_line(),
            right_side: each_line(),
            solution: each_line(),
            scratch: each_line(),
            sides,
        }
    }

    /// Prepares for any targets with the present stiffness.
    pub(super) fn factor(&mut self, regularisation: Regularisation) -> Result<(), BadPivot> {
        let Regularisation { rho, eta, .. } = regularisation;
        let (sides, problem) = (&self.sides.all, self.problem);
        self.totals.fill(0.0);
        sides.iter().zip(&self.stiffness).for_each(|(side, k)| self.totals[side.index] += k);
        for ((share, side), stiffness) in self.shares.iter_mut().zip(sides).zip(&self.stiffness) {
            *share = stiffness / larger(self.totals[side.index], SLACKEST);
        }
        let (columns, rows) = self.kkt.added.split_at_mut(problem.variables());
        vectorized(
            #[inline(always)]
            || {
                columns
                    .iter_mut()
                    .zip(&self.totals)
                    .for_each(|(added, total)| *added = rho + total);
                for ((to, added), p) in
                    self.scratch.iter_mut().zip(&*columns).zip(&problem.diagonal)
                {
                    *to = eta / (added + p);
                }
                problem.matrix.weigh_squares(&self.scratch, &mut self.give);
                let totals = &self.totals[columns.len()..];
                for ((added, &total), give) in rows.iter_mut().zip(totals).zip(&self.give) {
                    *added = -1.0 / larger(total, SLACKEST) - give;
                }
            },
        );
        self.kkt.factor(problem)
    }

    /// Finds where the springs balance the force −`residual`.
    pub(super) fn solve(&mut self, residual: &[f64]) {
        self.rests.fill(0.0);
        for ((side, share), target) in self.sides.all.iter().zip(&self.shares).zip(&self.targets) {
            self.rests[side.index] += share * side.sign * target;
        }
        self.right_side.copy_from_slice(&self.rests);
        for ((side, total), residual) in self.right_side.iter_mut().zip(&self.totals).zip(residual)
        {
            *side = *side * total - residual;
        }
        self.kkt.solve(&self.right_side, &mut self.solution);
    }

    /// See [`Kkt::refine`].
    pub(super) fn refine(&mut self, error: impl Fn(&[f64], &[f64]) -> f64) -> f64 {
        self.kkt.refine(self.problem, &self.right_side, &mut self.solution, error)
    }

    /// The primal and dual residuals that δ and ρ leave after a whole step.
    pub(super) fn left(&mut self, gauge: &Gauge<'_>, rho: f64) -> [f64; 2] {
        let (x, y) = self.solution.split_at(self.problem.variables());
        let primal = &mut self.scratch[..y.len()];
        primal.iter_mut().zip(&self.give).zip(y).for_each(|((to, give), y)| *to = give * y);
        [gauge.primal.of(primal), rho * gauge.dual.of(x)]
    }

    /// Δx.
    pub(super) fn displacement(&self) -> &[f64] {
        &self.solution[..self.problem.variables()]
    }

    /// The force in each spring. A row's comes from Δy, since a stiff spring would magnify the
    /// rounding in AΔx.
    pub(super) fn forces(&self, forces: &mut [f64]) {
        let variables = self.problem.variables();
        let springs = self.stiffness.iter().zip(&self.targets).zip(&self.shares);
        for ((force, side), ((k, target), share)) in
            forces.iter_mut().zip(&self.sides.all).zip(springs)
        {
            let found = side.sign * self.solution[side.index];
            *force = if side.index < variables {
                k * (found - target)
            } else {
                k * (side.sign * self.rests[side.index] - target) + share * found
            };
        }
    }
}
