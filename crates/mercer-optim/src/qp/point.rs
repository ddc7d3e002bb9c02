//! A point as the steps see it, in plain `f64`.

use mercer_linalg::simd::dot;

use super::problem::Problem;
use crate::vectors::{larger, smaller};

/// x and its multipliers, with the products that every measure needs.
#[derive(Clone)]
pub(super) struct Point {
    /// v: x, and then Ax.
    pub(super) values: Vec<f64>,
    pub(super) multipliers: Vec<f64>,
    /// Px.
    pub(super) curvature: Vec<f64>,
    /// Aᵀy.
    pub(super) row_gradient: Vec<f64>,
    pub(super) dual_residual: Vec<f64>,
}

impl Point {
    pub(super) fn origin(problem: &Problem) -> Self {
        let (short, long) = (vec![0.0; problem.variables()], vec![0.0; problem.size()]);
        Self {
            values: long.clone(),
            multipliers: long,
            curvature: short.clone(),
            row_gradient: short,
            dual_residual: problem.linear.clone(),
        }
    }

    pub(super) fn at(problem: &Problem, x: &[f64], multipliers: Vec<f64>) -> Self {
        let mut point = Self { multipliers, ..Self::origin(problem) };
        point.values[..x.len()].copy_from_slice(x);
        point.update(problem);
        point
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.values.copy_from_slice(&other.values);
        self.multipliers.copy_from_slice(&other.multipliers);
        self.curvature.copy_from_slice(&other.curvature);
        self.row_gradient.copy_from_slice(&other.row_gradient);
        self.dual_residual.copy_from_slice(&other.dual_residual);
    }

    pub(super) fn x(&self) -> &[f64] {
        &self.values[..self.curvature.len()]
    }

    /// Recomputes all that follows from x and the multipliers.
    pub(super) fn update(&mut self, problem: &Problem) {
        let (x, rows) = self.values.split_at_mut(problem.variables());
        let (z, y) = self.multipliers.split_at(problem.variables());
        rows.fill(0.0);
        self.curvature.fill(0.0);
        self.row_gradient.fill(0.0);
        problem.matrix.multiply(x, rows, y, &mut self.row_gradient);
        problem.add_quadratic(x, &mut self.curvature, &mut self.dual_residual);
        for (j, residual) in self.dual_residual.iter_mut().enumerate() {
            *residual = self.curvature[j] + problem.linear[j] + self.row_gradient[j] + z[j];
        }
    }

    /// How far each entry of v lies outside its bounds.
    #[inline(always)]
    pub(super) fn violations(&self, problem: &Problem) -> impl Iterator<Item = f64> {
        let each = self.values.iter().zip(problem.intervals());
        each.map(|(&v, (lower, upper))| larger(larger(0.0, lower - v), v - upper))
    }

    /// Each wᵢ(boundᵢ − vᵢ).
    pub(super) fn complementarity(&self, problem: &Problem) -> impl Iterator<Item = f64> {
        let each = self.values.iter().zip(&self.multipliers).zip(problem.intervals());
        each.map(
            |((v, &w), (l, u))| if w == 0.0 { 0.0 } else { w * (if w > 0.0 { u } else { l } - v) },
        )
    }

    /// The nearest point whose x is within its bounds, unless this one's is.
    pub(super) fn within_bounds(&self, problem: &Problem) -> Option<Self> {
        let each = self.x().iter().zip(problem.intervals());
        let x: Vec<_> = each.map(|(&x, (lower, upper))| smaller(larger(x, lower), upper)).collect();
        (x != self.x()).then(|| Self::at(problem, &x, self.multipliers.clone()))
    }

    /// The objective without its constant.
    pub(super) fn cost(&self, problem: &Problem) -> f64 {
        0.5 * dot(self.x(), &self.curvature) + dot(self.x(), &problem.linear)
    }
}
