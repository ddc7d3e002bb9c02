//! How far a point is from the optimum. With v = (x, Ax), and a multiplier w for each entry of v
//! that is positive at an upper bound and negative at a lower one, the optimum has
//!
//! ```text
//! l ≤ v ≤ u                        no primal residual
//! r = Px + q + [I Aᵀ]w = 0         no dual residual
//! wᵢ(boundᵢ − vᵢ) = 0              where boundᵢ is the one that wᵢ's sign points to
//! ```
//!
//! The dual objective is c − ½xᵀPx − Σwᵢboundᵢ, so the gap is xᵀr + Σwᵢ(boundᵢ − vᵢ). All is
//! summed in twice the precision, so it is right however much its terms cancel.

use mercer_linalg::simd::vectorized;

use super::compensated::Sum;
use super::error::{Error, check_finite, check_size};
use super::problem::Problem;
use crate::vectors::{larger, largest_of};

/// A point's residuals and objectives, in the problem's own units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Certificate {
    /// ½xᵀPx + qᵀx + c.
    pub objective: f64,
    /// With no dual residual, no feasible point has a lower objective than this.
    pub dual_objective: f64,
    /// The objective less the dual objective.
    pub duality_gap: f64,
    /// The furthest that an entry of x or Ax lies outside its bounds.
    pub primal_residual: f64,
    /// The largest entry of |Px + q + Aᵀy + z|.
    pub dual_residual: f64,
}

impl Problem {
    /// Measures any `x`, with multipliers `y` for the rows and `z` for the bounds of x.
    pub fn certify(&self, x: &[f64], y: &[f64], z: &[f64]) -> Result<Certificate, Error> {
        check_size("entries of x", self.variables(), x.len())?;
        check_size("multipliers of rows", self.matrix.len(), y.len())?;
        check_size("multipliers of bounds", self.variables(), z.len())?;
        check_finite("x's entry", x)?;
        check_finite("the multiplier of row", y)?;
        check_finite("the multiplier of variable", z)?;
        Ok(Evaluation::new(self, x.into(), [z, y].concat()).certificate())
    }
}

/// How far v lies outside its bounds.
pub(super) fn violation(v: Sum, lower: f64, upper: f64) -> f64 {
    larger(larger(0.0, -v.less(lower)), v.less(upper))
}

/// w(bound − v).
pub(super) fn complementarity(v: Sum, w: f64, lower: f64, upper: f64) -> f64 {
    if w == 0.0 { 0.0 } else { -w * v.less(if w > 0.0 { upper } else { lower }) }
}

/// A point, with every sum that is reported of it.
pub(super) struct Evaluation<'a> {
    pub(super) problem: &'a Problem,
    pub(super) x: Vec<f64>,
    /// w.
    pub(super) multipliers: Vec<f64>,
    /// v.
    pub(super) values: Vec<Sum>,
    /// Px + q.
    pub(super) gradient: Vec<Sum>,
    /// r.
    pub(super) dual_residual: Vec<Sum>,
    /// ½xᵀPx.
    pub(super) quadratic: Sum,
    pub(super) objective: Sum,
}

impl<'a> Evaluation<'a> {
    pub(super) fn new(problem: &'a Problem, x: Vec<f64>, multipliers: Vec<f64>) -> Self {
        let mut values = vec![Sum::default(); problem.size()];
        let (mut gradient, mut r) = (vec![Sum::default(); x.len()], vec![Sum::default(); x.len()]);
        let [mut quadratic, mut objective] = [Sum::default(); 2];
        let (z, y) = multipliers.split_at(x.len());
        vectorized(
            #[inline(always)]
            || {
                problem.triangle.visit(
                    #[inline(always)]
                    |row, column, p| {
                        gradient[row].add(p, x[column]);
                        gradient[column].add(p, x[row]);
                    },
                );
                for (j, &x) in x.iter().enumerate() {
                    gradient[j].add(problem.diagonal[j], x);
                    quadratic.add_multiple(0.5 * x, gradient[j]);
                    objective.add(problem.linear[j], x);
                    gradient[j].add(problem.linear[j], 1.0);
                    r[j] = gradient[j];
                    r[j].add(z[j], 1.0);
                    values[j].add(x, 1.0);
                }
                objective.add_multiple(1.0, quadratic);
                objective.add(problem.constant, 1.0);
                problem.matrix.visit(
                    #[inline(always)]
                    |row, column, a| {
                        values[x.len() + row].add(a, x[column]);
                        r[column].add(a, y[row]);
                    },
                );
            },
        );
        Self { problem, x, multipliers, values, gradient, dual_residual: r, quadratic, objective }
    }

    pub(super) fn origin(problem: &'a Problem) -> Self {
        Self::new(problem, vec![0.0; problem.variables()], vec![0.0; problem.size()])
    }

    /// Each entry of v, with its multiplier and its bounds.
    pub(super) fn constraints(&self) -> impl Iterator<Item = (Sum, f64, f64, f64)> {
        let each = self.values.iter().zip(&self.multipliers).zip(self.problem.intervals());
        each.map(|((&v, &w), (lower, upper))| (v, w, lower, upper))
    }

    /// xᵀr.
    pub(super) fn residual_gap(&self) -> f64 {
        self.x.iter().zip(&self.dual_residual).map(|(x, r)| x * r.value()).sum()
    }

    pub(super) fn certificate(&self) -> Certificate {
        let products = self.constraints().map(|(v, w, l, u)| complementarity(v, w, l, u));
        let violations = self.constraints().map(|(v, _, l, u)| violation(v, l, u));
        let objective = self.objective.value();
        let duality_gap = self.residual_gap() + products.sum::<f64>();
        Certificate {
            objective,
            dual_objective: objective - duality_gap,
            duality_gap,
            primal_residual: largest_of(violations),
            dual_residual: largest_of(self.dual_residual.iter().map(|r| r.value())),
        }
    }
}
