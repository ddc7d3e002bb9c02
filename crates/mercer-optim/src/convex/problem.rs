//! A program as the solver sees it: a list of functions fₖ. Given a *weight* for each, which is 1
//! for the objective and then the multipliers, the Lagrangian is Σ wₖfₖ.

use std::ops::Range;

use super::Function;
use crate::qp::NO_BOUND;
use crate::vectors::{add_scaled, largest};

/// The objective, then the inequalities, then the equalities.
pub(super) struct Problem<'a> {
    pub(super) functions: Vec<Box<dyn Function + 'a>>,
    pub(super) inequalities: Range<usize>,
}

/// x, with each function's value and gradient there.
#[derive(Clone)]
pub(super) struct Point {
    pub(super) x: Vec<f64>,
    pub(super) values: Vec<f64>,
    gradients: Vec<f64>,
}

/// The size by which a change in a variable is judged.
pub(super) fn unit(x: f64) -> f64 {
    x.abs().max(1.0)
}

/// A bolder guess at a variable's scale, for where a wrong one cannot make a wrong answer.
pub(super) fn guess(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { x.abs().max(1e-4) }
}

impl Problem<'_> {
    pub(super) fn constraints(&self) -> Range<usize> {
        1..self.functions.len()
    }

    pub(super) fn equalities(&self) -> Range<usize> {
        self.inequalities.end..self.functions.len()
    }

    pub(super) fn at(&self, x: Vec<f64>) -> Point {
        let mut gradients = vec![0.0; self.functions.len() * x.len()];
        let rows = self.functions.iter().zip(gradients.chunks_exact_mut(x.len()));
        let values = rows.map(|(function, gradient)| function.evaluate(&x, gradient)).collect();
        Point { x, values, gradients }
    }

    /// How far constraint `k` is from holding.
    pub(super) fn violation(&self, point: &Point, k: usize) -> f64 {
        let value = point.values[k];
        if self.inequalities.contains(&k) && value <= 0.0 { 0.0 } else { value.abs() }
    }

    /// How far x is from inequality `k`, if that is affine and near enough to be meant as a limit.
    pub(super) fn distance(&self, point: &Point, k: usize) -> Option<f64> {
        let distance = || -point.values[k] / largest(point.gradient(k));
        self.functions[k].is_affine().then(distance).filter(|&distance| distance < NO_BOUND)
    }

    /// Whether `k` is an inequality that holds clearly, or a bound that holds strictly.
    pub(super) fn has_room(&self, point: &Point, k: usize) -> bool {
        let is_bound = point.gradient(k).iter().filter(|&&entry| entry != 0.0).count() == 1;
        let margin = if is_bound && self.functions[k].is_affine() { 0.0 } else { 1e-6 };
        self.inequalities.contains(&k) && point.values[k] < -margin * point.terms(k, f64::abs)
    }
}

impl Point {
    pub(super) fn gradient(&self, k: usize) -> &[f64] {
        &self.gradients[k * self.x.len()..][..self.x.len()]
    }

    /// The first function whose value or gradient is not finite.
    pub(super) fn non_finite(&self) -> Option<usize> {
        (0..self.values.len()).find(|&k| !(self.values[k] + largest(self.gradient(k))).is_finite())
    }

    /// ∇L.
    pub(super) fn lagrangian_gradient(&self, weights: &[f64]) -> Vec<f64> {
        let mut entry = vec![0.0; self.x.len()];
        weights.iter().enumerate().for_each(|(k, &w)| add_scaled(&mut entry, w, self.gradient(k)));
        entry
    }

    /// Σⱼ |∂ⱼfₖ|·`size`(xⱼ): how large the terms of function `k` are.
    pub(super) fn terms(&self, k: usize, size: impl Fn(f64) -> f64) -> f64 {
        self.gradient(k).iter().zip(&self.x).map(|(entry, &x)| entry.abs() * size(x)).sum()
    }

    /// How much the objective may change, by its gradient over `reach` and its `hessian` over `quadratic_reach`.
    pub(super) fn variation(
        &self,
        hessian: &[f64],
        reach: fn(f64) -> f64,
        quadratic_reach: fn(f64) -> f64,
    ) -> f64 {
        let curvatures = hessian.iter().step_by(self.x.len() + 1).zip(&self.x);
        let quadratic: f64 =
            curvatures.map(|(curvature, &x)| curvature.abs() * quadratic_reach(x).powi(2)).sum();
        let sum = self.terms(0, reach) + quadratic;
        if sum > 0.0 { sum } else { 1.0 }
    }

    /// A size for function `k` that is never 0.
    pub(super) fn scale(&self, k: usize) -> f64 {
        let scale = self.values[k].abs().max(self.terms(k, guess));
        if scale > 0.0 { scale } else { 1.0 }
    }
}
