//! The user's function as the methods see it.

use mercer_monitor::Monitor;

use super::Set;
use crate::vectors::{add_scaled, dot, largest};

/// Values that differ by less than this share may differ by rounding alone.
const NOISE: f64 = 1e-10;
/// A value below this is taken for −∞.
const UNBOUNDED: f64 = -1e100;

type Function<'a> = dyn FnMut(&[f64], &[usize], &mut [f64]) -> f64 + 'a;

/// x, with f and ∇f there.
#[derive(Clone)]
pub(super) struct Point {
    pub(super) x: Vec<f64>,
    pub(super) gradient: Vec<f64>,
    pub(super) value: f64,
}

impl Point {
    pub(super) fn is_finite(&self) -> bool {
        self.value.is_finite() && largest(&self.gradient).is_finite()
    }

    pub(super) fn is_unbounded(&self) -> bool {
        self.value < UNBOUNDED
    }

    pub(super) fn noise(&self) -> f64 {
        NOISE * self.value.abs()
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.x.copy_from_slice(&other.x);
        self.gradient.copy_from_slice(&other.gradient);
        self.value = other.value;
    }
}

pub(super) struct Objective<'a> {
    pub(super) function: &'a mut Function<'a>,
    pub(super) every_term: Vec<usize>,
    pub(super) set: &'a Set,
    pub(super) monitor: &'a Monitor<'a>,
    /// λ, where ½λ‖x‖² is added to the function.
    pub(super) penalty: f64,
    pub(super) evaluations: u64,
}

impl<'a> Objective<'a> {
    /// Fills in the value and gradient at `point.x`, of a batch or else of the whole.
    pub(super) fn evaluate(&mut self, point: &mut Point, batch: Option<&[usize]>) {
        let Point { x, gradient, value } = point;
        if !largest(x).is_finite() {
            *value = f64::NAN;
            return;
        }
        self.evaluations += 1;
        gradient.fill(0.0);
        *value = (self.function)(x, batch.unwrap_or(&self.every_term), gradient);
        if self.penalty > 0.0 {
            *value += 0.5 * self.penalty * dot(x, x);
            add_scaled(gradient, self.penalty, x);
        }
    }

    /// Evaluates `to` = P(`from` + t·`direction`).
    pub(super) fn try_step(&mut self, from: &Point, t: f64, direction: &[f64], to: &mut Point) {
        to.x.copy_from_slice(&from.x);
        add_scaled(&mut to.x, t, direction);
        self.set.project_unchecked(&mut to.x);
        self.evaluate(to, None);
    }
}
