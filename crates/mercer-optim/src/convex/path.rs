//! A primal-dual interior-point method. It follows the solutions of
//!
//! ```text
//! ∇L = 0        gᵢ + sᵢ = θrᵢ        hⱼ = θrⱼ        λᵢsᵢ = μ        s, λ > 0
//! ```
//!
//! as μ and θ fall to 0. The shifts r make the start feasible at θ = 1. Since θ falls no faster than
//! μ, the multipliers stay bounded even where the feasible set has no interior; see Hinder and Ye,
//! "A one-phase interior point method for nonconvex optimization" (2018).

use super::merit;
use super::newton::Newton;
use super::problem::{Point, Problem, guess, unit};
use crate::vectors::{dot, quadratic_form};

/// Newton's step. The vectors after the first have an entry for each function.
pub(super) struct Direction {
    pub(super) x: Vec<f64>,
    pub(super) slacks: Vec<f64>,
    /// The new weights themselves, not their change.
    pub(super) weights: Vec<f64>,
    /// The squared length of the step, by the curvature of the Lagrangian and the barrier.
    pub(super) decrement: f64,
}

pub(super) struct Path<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) point: Point,
    /// s, and 0 for the objective and the equalities.
    pub(super) slacks: Vec<f64>,
    pub(super) weights: Vec<f64>,
    /// μ.
    pub(super) barrier: f64,
    /// θr.
    pub(super) shifts: Vec<f64>,
    /// Added to the Hessian's diagonal. It keeps the barrier from driving x along a flat valley.
    damping: Vec<f64>,
    newton: Newton,
}

impl<'a> Path<'a> {
    /// Takes the objective's Hessian.
    pub(super) fn new(problem: &'a Problem<'a>, point: Point, hessian: &[f64]) -> Self {
        let count = problem.inequalities.len();
        let barrier = point.variation(hessian, [guess, f64::abs]) / count.max(1) as f64;
        let [mut slacks, mut shifts] = [(); 2].map(|()| vec![0.0; point.values.len()]);
        let mut weights = point.objective_alone();
        for k in problem.inequalities.clone() {
            slacks[k] = if problem.has_room(&point, k) { -point.values[k] } else { point.scale(k) };
            weights[k] = barrier / slacks[k];
        }
        if count > 0 {
            problem.constraints().for_each(|k| shifts[k] = point.values[k] + slacks[k]);
        }
        let damping = point.x.iter().map(|&x| 1e-3 * barrier / unit(x).powi(2)).collect();
        let newton = Newton::new(problem, &point);
        Self { problem, point, slacks, weights, barrier, shifts, damping, newton }
    }

    /// Factors Newton's equations for the Lagrangian's `hessian`, if it can.
    pub(super) fn factor(&mut self, hessian: &[f64]) -> bool {
        let penalties =
            self.problem.inequalities.clone().map(|k| (k, self.weights[k] / self.slacks[k]));
        self.newton.factor(&self.point, self.damped_hessian(hessian, 0.0), penalties)
    }

    /// `hessian`, with its diagonal enlarged by a `share` of itself and by the damping.
    pub(super) fn damped_hessian(&self, hessian: &[f64], share: f64) -> Vec<f64> {
        let mut damped = hessian.to_vec();
        for (h, damping) in damped.iter_mut().step_by(self.damping.len() + 1).zip(&self.damping) {
            *h = (1.0 + share) * h.max(0.0) + damping.max(1e-280);
        }
        damped
    }

    /// fₖ + sₖ − θrₖ.
    pub(super) fn residual(&self, k: usize) -> f64 {
        self.point.values[k] + self.slacks[k] - self.shifts[k]
    }

    pub(super) fn direction(&self) -> Direction {
        let inequalities = self.problem.inequalities.clone();
        let mut targets: Vec<f64> = (0..self.slacks.len()).map(|k| -self.residual(k)).collect();
        inequalities.clone().for_each(|k| targets[k] -= self.barrier / self.weights[k]);
        let (mut weights, mut slacks) = (self.weights.clone(), vec![0.0; self.slacks.len()]);
        let x = self.newton.solve(&self.point, &targets, &mut weights);
        let mut decrement = quadratic_form(&self.newton.hessian, &x).max(0.0);
        for k in inequalities {
            slacks[k] = -self.residual(k) - dot(self.point.gradient(k), &x);
            decrement += self.weights[k] / self.slacks[k] * slacks[k] * slacks[k];
        }
        Direction { x, slacks, weights, decrement }
    }

    /// The gap on the path.
    fn gap(&self) -> f64 {
        self.barrier * self.problem.inequalities.len() as f64
    }

    /// Whether the point is near the path, so that μ may fall.
    pub(super) fn is_centred(&self, direction: &Direction) -> bool {
        let cost = |k: usize| (direction.weights[k] * self.residual(k)).abs();
        let is_inside = |k: usize| {
            direction.slacks[k] > -0.9 * self.slacks[k] && self.residual(k) < self.slacks[k]
        };
        direction.decrement - self.damped(direction) <= 0.5 * self.gap()
            && self.problem.constraints().map(cost).sum::<f64>() <= self.gap()
            && self.problem.inequalities.clone().all(is_inside)
    }

    /// Lowers μ, θ and the damping together; μ only as far as `least_gap`.
    pub(super) fn tighten(&mut self, direction: &Direction, least_gap: f64) {
        let share = if direction.decrement <= 0.01 * self.gap() { 0.02 } else { 0.1 };
        self.barrier *= (least_gap / self.gap()).max(share).min(1.0);
        self.shifts.iter_mut().chain(&mut self.damping).for_each(|entry| *entry *= share);
    }

    /// The damping's part of the decrement.
    fn damped(&self, direction: &Direction) -> f64 {
        self.damping.iter().zip(&direction.x).map(|(damping, x)| damping * x * x).sum()
    }

    /// Corrects μ and the damping where a step shows that they were guessed for too small a problem.
    fn rescale(&mut self, direction: &Direction, length: f64) {
        let damped = self.damped(direction);
        let is_held_back = length == 1.0 && damped >= 3.0 * self.gap();
        // The objective cannot move by much more than the gap, if that is the true gap.
        let moved = length * dot(self.point.gradient(0), &direction.x).abs();
        let growth = if self.gap() > 0.0 { (0.02 * moved / self.gap()).max(1.0) } else { 1.0 };
        self.barrier *= growth;
        for (damping, x) in self.damping.iter_mut().zip(&direction.x) {
            let is_damped =
                *damping * x * x >= 1e-3 * damped || self.problem.inequalities.is_empty();
            match (is_damped, is_held_back) {
                (true, true) => *damping *= 0.01,
                (true, false) => {}
                (false, _) => *damping *= growth,
            }
        }
    }

    /// Moves. The multipliers go the whole way, but stay near μ/s.
    pub(super) fn take(&mut self, direction: &Direction, step: merit::Step) {
        self.rescale(direction, step.length);
        (self.point, self.slacks) = (step.point, step.slacks);
        for k in self.problem.constraints() {
            let mut weight = direction.weights[k];
            if self.problem.inequalities.contains(&k) {
                let central = self.barrier / self.slacks[k];
                weight = weight.max(0.01 * self.weights[k]).max(0.1 * central).min(1e4 * central);
            }
            self.weights[k] = weight;
        }
    }
}
