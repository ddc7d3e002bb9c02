//! L-BFGS: the direction −H∇f, where H is a diagonal D corrected by the last few steps s and the
//! gradient's changes y along them:
//!
//! ```text
//! H ← (I − syᵀ/sᵀy) H (I − ysᵀ/sᵀy) + ssᵀ/sᵀy
//! ```
//!
//! D learns each variable's scale, as in Gilbert and Lemaréchal, "Some numerical experiments with
//! variable-storage quasi-Newton algorithms" (1989). In a box, a variable that its gradient presses
//! against a bound is held fixed.

use super::driver::{Outcome, Step};
use super::error::require;
use super::objective::{Objective, Point};
use super::{Error, Set, wolfe};
use crate::vectors::{add_scaled, dot, largest, update};

#[derive(Clone)]
struct Pair {
    step: Vec<f64>,
    change: Vec<f64>,
    /// sᵀy.
    curvature: f64,
    /// The first loop's coefficient, kept for the second.
    weight: f64,
}

pub(super) struct Lbfgs {
    /// The newest first. The last is room for the next.
    pairs: Vec<Pair>,
    stored: usize,
    diagonal: Vec<f64>,
    direction: Vec<f64>,
}

impl Lbfgs {
    pub(super) fn new(memory: usize, len: usize, set: &Set) -> Result<Self, Error> {
        require((1..=1000).contains(&memory), "a memory of 1 to 1,000 steps")?;
        set.require_box("L-BFGS")?;
        let zeros = || vec![0.0; len];
        let pairs =
            vec![Pair { step: zeros(), change: zeros(), curvature: 0.0, weight: 0.0 }; memory + 1];
        Ok(Self { pairs, stored: 0, diagonal: zeros(), direction: zeros() })
    }

    /// The two-loop recursion.
    fn find_direction(&mut self, set: &Set, from: &Point) {
        let (pairs, direction) = (&mut self.pairs[..self.stored], &mut self.direction);
        update(direction, &from.gradient, |_, g| -g);
        set.zero_active(from, direction);
        if pairs.is_empty() {
            self.diagonal.fill(1.0 / largest(direction));
        }
        for pair in pairs.iter_mut() {
            pair.weight = dot(&pair.step, direction) / pair.curvature;
            add_scaled(direction, -pair.weight, &pair.change);
        }
        update(direction, &self.diagonal, |entry, scale| entry * scale);
        for pair in pairs.iter().rev() {
            let correction = pair.weight - dot(&pair.change, direction) / pair.curvature;
            add_scaled(direction, correction, &pair.step);
        }
        set.zero_active(from, direction);
    }

    /// Completes the spare pair, and keeps it if f curves upwards along it.
    fn store(&mut self, set: &Set, from: &Point, to: &Point) {
        let memory = self.pairs.len() - 1;
        let pair = &mut self.pairs[memory];
        pair.change.copy_from_slice(&to.gradient);
        add_scaled(&mut pair.change, -1.0, &from.gradient);
        set.zero_active(from, &mut pair.change);
        pair.curvature = dot(&pair.step, &pair.change);
        if pair.curvature > -f64::EPSILON * dot(&pair.step, &from.gradient) {
            rescale(&mut self.diagonal, pair, &mut self.direction);
            self.pairs.rotate_right(1);
            self.stored = memory.min(self.stored + 1);
        }
    }
}

/// Scales D so that yᵀDy = sᵀy, and gives its inverse B the diagonal of the BFGS update:
/// Bᵢ ← Bᵢ + yᵢ²/sᵀy − (Bᵢsᵢ)²/sᵀBs.
fn rescale(diagonal: &mut [f64], pair: &Pair, scratch: &mut [f64]) {
    scratch.copy_from_slice(&pair.change);
    update(scratch, diagonal, |change, scale| change * scale);
    let factor = dot(scratch, &pair.change) / pair.curvature;
    update(diagonal, &pair.step, |scale, _| factor / scale);
    scratch.copy_from_slice(&pair.step);
    update(scratch, diagonal, |step, inverse| step * step * inverse);
    let (total, curvature) = (scratch.iter().sum::<f64>(), pair.curvature);
    update(diagonal, scratch, |inverse, part| inverse * (1.0 - part / total).max(f64::EPSILON));
    update(diagonal, &pair.change, |inverse, change| 1.0 / (inverse + change * change / curvature));
}

impl Step for Lbfgs {
    fn step(&mut self, objective: &mut Objective<'_>, from: &Point, to: &mut Point) -> Outcome {
        let spare = self.pairs.len() - 1;
        loop {
            self.find_direction(objective.set, from);
            match wolfe::search(objective, from, &self.direction, to, &mut self.pairs[spare].step) {
                Ok(()) => break,
                // The memory may be what misled it.
                Err(_) if self.stored > 0 => self.stored = 0,
                Err(status) => return Err(status),
            }
        }
        self.store(objective.set, from, to);
        Ok(())
    }
}
