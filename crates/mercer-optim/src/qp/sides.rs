//! Each finite bound as a constraint of its own: sign · (v − bound) + slack = 0. An inequality has
//! a positive slack and a positive multiplier; an equation has no slack and a free multiplier.

use super::point::Point;
use super::problem::Problem;

#[derive(Clone, Copy)]
pub(super) struct Side {
    /// The variable or row.
    pub(super) index: usize,
    /// −1 for a lower bound, and otherwise 1.
    pub(super) sign: f64,
    pub(super) bound: f64,
}

impl Side {
    /// How far inside the bound `values` lie.
    #[inline(always)]
    pub(super) fn room(&self, values: &[f64]) -> f64 {
        self.sign * (self.bound - values[self.index])
    }
}

/// The inequalities and then the equations, and the number of the former.
pub(super) fn sides(problem: &Problem) -> (Vec<Side>, usize) {
    let (mut all, mut equations) = (Vec::new(), Vec::new());
    for (index, (lower, upper)) in problem.intervals().enumerate() {
        let [below, above] =
            [(-1.0, lower), (1.0, upper)].map(|(sign, bound)| Side { index, sign, bound });
        if lower == upper {
            equations.push(above);
        } else {
            all.extend([below, above].into_iter().filter(|side| side.bound.is_finite()));
        }
    }
    let inequalities = all.len();
    all.append(&mut equations);
    (all, inequalities)
}

/// A point, with the slack of each inequality and the multiplier of each side.
#[derive(Clone)]
pub(super) struct Iterate {
    pub(super) point: Point,
    pub(super) slacks: Vec<f64>,
    pub(super) multipliers: Vec<f64>,
}

impl Iterate {
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.point.copy_from(&other.point);
        self.slacks.copy_from_slice(&other.slacks);
        self.multipliers.copy_from_slice(&other.multipliers);
    }

    /// Recomputes all that follows from x and the sides' multipliers.
    pub(super) fn update(&mut self, problem: &Problem, sides: &[Side]) {
        self.point.multipliers.fill(0.0);
        for (side, multiplier) in sides.iter().zip(&self.multipliers) {
            self.point.multipliers[side.index] += side.sign * multiplier;
        }
        self.point.update(problem);
    }
}
