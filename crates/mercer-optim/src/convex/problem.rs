//! A program as the solver sees it: a list of functions fₖ. Given a *weight* for each, which is 1
//! for the objective and then the multipliers, the Lagrangian is Σ wₖfₖ.

use std::ops::Range;

use mercer_monitor::Monitor;

use super::Function;
use crate::rank::rank;
use crate::vectors::{add_scaled, largest, largest_of};

/// The objective, then the inequalities, then the equalities.
pub(super) struct Problem<'a> {
    pub(super) functions: Vec<Box<dyn Function + 'a>>,
    pub(super) inequalities: Range<usize>,
    /// The size of the user's start, or its distance from a constraint that it violates, or 1.
    pub(super) unit: f64,
    /// A bound on the gap that will do beyond the tolerance, for each value of the objective.
    pub(super) leeway: fn(f64) -> f64,
    pub(super) tolerance: f64,
    pub(super) monitor: &'a Monitor<'a>,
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

    /// Each constraint as one or two inequalities, sign·fₖ ≤ 0.
    pub(super) fn sides(&self) -> impl Iterator<Item = (usize, f64)> {
        let inequalities = self.inequalities.clone().map(|k| (k, 1.0));
        inequalities.chain(self.equalities().flat_map(|k| [(k, 1.0), (k, -1.0)]))
    }

    /// Raises the inequalities' weights to at least 0.
    pub(super) fn clamp(&self, weights: &mut [f64]) {
        weights[self.inequalities.clone()].iter_mut().for_each(|w| *w = w.max(0.0));
    }

    pub(super) fn at(&self, x: Vec<f64>) -> Point {
        let mut gradients = vec![0.0; self.functions.len() * x.len()];
        let rows = self.functions.iter().zip(gradients.chunks_exact_mut(x.len()));
        let values = rows.map(|(function, gradient)| function.evaluate(&x, gradient)).collect();
        Point { x, values, gradients }
    }

    /// Evaluates the user's start, and sets `unit` by it.
    pub(super) fn begin(&mut self, x: Vec<f64>) -> Point {
        let start = self.at(x);
        let outside = self.sides().map(|(k, sign)| -sign * start.distance(k));
        self.unit = outside.filter(|it| it.is_finite()).fold(unit(largest(&start.x)), f64::max);
        start
    }

    /// The point `from` + t·`direction`.
    pub(super) fn along(&self, from: &Point, t: f64, direction: &[f64]) -> Point {
        self.at(from.x.iter().zip(direction).map(|(x, d)| x + t * d).collect())
    }

    /// How far constraint `k` is from holding.
    pub(super) fn violation(&self, point: &Point, k: usize) -> f64 {
        let value = point.values[k];
        if self.inequalities.contains(&k) && value <= 0.0 { 0.0 } else { value.abs() }
    }

    pub(super) fn worst_violation(&self, point: &Point) -> f64 {
        largest_of(self.constraints().map(|k| self.violation(point, k)))
    }

    pub(super) fn rank(&self, point: &Point) -> [f64; 2] {
        rank(self.worst_violation(point), point.values[0])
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

    /// How far x lies inside constraint `k`'s tangent.
    pub(super) fn distance(&self, k: usize) -> f64 {
        -self.values[k] / largest(self.gradient(k))
    }

    /// The first function whose value or gradient is not finite.
    pub(super) fn non_finite(&self) -> Option<usize> {
        (0..self.values.len()).find(|&k| !(self.values[k] + largest(self.gradient(k))).is_finite())
    }

    /// ∇L.
    pub(super) fn lagrangian_gradient(&self, weights: &[f64]) -> Vec<f64> {
        let mut sum = vec![0.0; self.x.len()];
        let nonzero = weights.iter().enumerate().filter(|(_, w)| **w != 0.0);
        nonzero.for_each(|(k, &w)| add_scaled(&mut sum, w, self.gradient(k)));
        sum
    }

    /// Σ |wₖfₖ|, over the constraints.
    pub(super) fn complementarity(&self, weights: &[f64]) -> f64 {
        weights.iter().zip(&self.values).skip(1).map(|(w, value)| (w * value).abs()).sum()
    }

    /// The weights with every multiplier 0.
    pub(super) fn objective_alone(&self) -> Vec<f64> {
        (0..self.values.len()).map(|k| f64::from(k == 0)).collect()
    }

    /// Σⱼ |∂ⱼfₖ|·`size`(xⱼ): how large the terms of function `k` are.
    pub(super) fn terms(&self, k: usize, size: impl Fn(f64) -> f64) -> f64 {
        self.gradient(k).iter().zip(&self.x).map(|(entry, &x)| entry.abs() * size(x)).sum()
    }

    /// How much the objective may change, by its gradient and its `hessian`, each over its `reach`.
    pub(super) fn variation(&self, hessian: &[f64], reach: [fn(f64) -> f64; 2]) -> f64 {
        let diagonal = hessian.iter().step_by(self.x.len() + 1).zip(&self.x);
        let quadratic: f64 = diagonal.map(|(h, &x)| h.abs() * reach[1](x).powi(2)).sum();
        let sum = self.terms(0, reach[0]) + quadratic;
        if sum > 0.0 { sum } else { 1.0 }
    }

    /// A size for function `k` that is never 0.
    pub(super) fn scale(&self, k: usize) -> f64 {
        let scale = self.values[k].abs().max(self.terms(k, guess));
        if scale > 0.0 { scale } else { 1.0 }
    }
}
