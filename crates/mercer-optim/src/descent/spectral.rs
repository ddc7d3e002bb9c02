//! Gradient descent with a line search: x⁺ = P(x − t∇f), where t starts at sᵀs/sᵀy for the last step
//! s and the gradient's change y along it, and shrinks until f falls below its recent highest.
//!
//! Birgin, Martínez and Raydan, "Nonmonotone spectral projected gradient methods on convex sets"
//! (2000).

use super::driver::{Outcome, Step};
use super::objective::{Objective, Point};
use super::wolfe::{DECREASE, GROWTH, TRIALS, failure};
use crate::vectors::{dot, largest, update};

pub(super) struct Spectral {
    length: Option<f64>,
    recent_values: [f64; 10],
    step: Vec<f64>,
}

impl Spectral {
    pub(super) fn new(len: usize) -> Self {
        Self { length: None, recent_values: [f64::NEG_INFINITY; 10], step: vec![0.0; len] }
    }
}

impl Step for Spectral {
    fn step(&mut self, objective: &mut Objective<'_>, from: &Point, to: &mut Point) -> Outcome {
        self.recent_values.rotate_left(1);
        self.recent_values[0] = from.value;
        let ceiling = self.recent_values.into_iter().fold(from.value, f64::max);
        let mut length = self.length.unwrap_or_else(|| 1.0 / largest(&from.gradient));
        let mut status = None;
        for _ in 0..TRIALS {
            objective.try_step(from, -length, &from.gradient, to);
            self.step.copy_from_slice(&to.x);
            update(&mut self.step, &from.x, |to, from| to - from);
            // The projection makes this at most −∇fᵀs, and unlike that it does not cancel.
            let predicted = dot(&self.step, &self.step) / length;
            if predicted == 0.0 {
                status.map_or(Ok(()), Err)?;
                length *= GROWTH;
                continue;
            }
            let s_y = dot(&to.gradient, &self.step) - dot(&from.gradient, &self.step);
            // Where values differ by rounding alone, the gradients still tell.
            let falls = to.value <= ceiling - DECREASE * predicted
                || (to.value <= from.value + from.noise() && s_y <= predicted);
            if to.is_unbounded() || (to.is_finite() && falls) {
                self.length = Some(length * if s_y > 0.0 { predicted / s_y } else { GROWTH });
                return Ok(());
            }
            length *= if s_y > 0.0 { (predicted / s_y).clamp(0.1, 0.5) } else { 0.5 };
            status = Some(failure(to));
        }
        Err(failure(to))
    }
}
