//! The problem in the working set alone, with its block of K in memory.
//!
//! Each variable keeps to one side of 0 here, where ε|β| is linear, so this is a plain quadratic.

use mercer_linalg::simd::MAX_LANES;
use mercer_linalg::{Aligned, Real};

use super::cache::{RowCache, add_rows};
use super::descent::{Stop, knob};
use super::variables::Variables;
use super::{active_set, pairs};

/// How a subproblem went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// It went as far as it could or was asked to.
    Settled,
    /// Steps in pairs were too slow for it.
    IllConditioned,
    /// The objective falls without end along some ray.
    Unbounded,
}

#[derive(Default)]
pub(super) struct Subproblem<T> {
    points: Vec<u32>,
    /// Rows are `stride` long: whole registers, padded with finite values.
    block: Aligned<T>,
    pub(super) stride: usize,
    pub(super) beta: Vec<f64>,
    pub(super) bounds: Vec<(f64, f64)>,
    /// The objective's slope, less a constant that brings it near 0.
    pub(super) slope: Vec<f64>,
}

impl<T: Real> Subproblem<T> {
    /// Takes on the variables `members`. `level` is about where the free variables' slopes will meet.
    pub(super) fn load(
        &mut self,
        variables: &Variables,
        members: &[usize],
        level: f64,
        cache: &RowCache<'_, T>,
    ) -> Result<(), Stop> {
        let points = variables.points_of(members);
        if points != self.points {
            self.stride = members.len().next_multiple_of(2 * MAX_LANES);
            self.block.reshape(members.len() * self.stride);
            cache.block(members, &points, &mut self.block, self.stride);
            self.points = points;
            // Single precision is only offered where it cannot overflow.
            let is_finite = |all, &value: &T| all & value.into().is_finite();
            if size_of::<T>() == 8 && !self.block.iter().fold(true, is_finite) {
                return Err(Stop::NotFinite);
            }
        }
        self.beta.clear();
        self.bounds.clear();
        self.slope.clear();
        for &index in members {
            let (beta, gradient, (lower, upper)) =
                (variables.beta[index], variables.gradient[index], variables.bounds[index]);
            let leans_up = lower >= 0.0 || (upper > 0.0 && gradient < level);
            let (bounds, kink) = match variables.l1_weight {
                0.0 => ((lower, upper), 0.0),
                epsilon if beta > 0.0 || (beta == 0.0 && leans_up) => {
                    ((lower.max(0.0), upper), epsilon)
                }
                epsilon => ((lower, upper.min(0.0)), -epsilon),
            };
            self.beta.push(beta);
            self.bounds.push(bounds);
            self.slope.push(gradient - level + kink);
        }
        Ok(())
    }

    /// Brings the violation down to `target` in at most `allowed` steps, and counts those taken.
    pub(super) fn solve(&mut self, violation: f64, target: f64, allowed: u64) -> (Outcome, u64) {
        let size = self.len() as u64;
        let (outcome, steps) =
            pairs::solve(self, violation, target, allowed.min(knob("BUDGET", 30.0) as u64 * size));
        if outcome != Outcome::IllConditioned {
            return (outcome, steps);
        }
        let (outcome, pivots) =
            active_set::solve(self, target * knob("AST", 0.1), (allowed - steps).min(6 * size));
        (outcome, steps + pivots)
    }

    /// sumsᵢ += Σⱼ K(i, placeⱼ)·weightⱼ, within the block.
    pub(super) fn add_sums(&self, places: &[usize], weights: &[f64], sums: &mut [f64]) {
        let rows: Vec<_> =
            places.iter().zip(weights).map(|(&place, &weight)| (self.row(place), weight)).collect();
        add_rows(&rows, 0, sums);
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.beta.len()
    }

    #[inline(always)]
    pub(super) fn row(&self, place: usize) -> &[T] {
        &self.block[place * self.stride..][..self.stride]
    }

    /// How far a variable can go in the direction of `sign`.
    #[inline(always)]
    pub(super) fn room(&self, place: usize, sign: f64) -> f64 {
        let (beta, (lower, upper)) = (self.beta[place], self.bounds[place]);
        if sign > 0.0 { upper - beta } else { beta - lower }
    }

    /// Moves a variable. One that ends within rounding of its bound lands on it, so that it is not
    /// taken for a free one.
    #[inline(always)]
    pub(super) fn shift(&mut self, place: usize, change: f64) {
        let (beta, (lower, upper)) = (self.beta[place], self.bounds[place]);
        let rounding = 16.0 * f64::EPSILON * (beta.abs() + change.abs());
        let lands = self.room(place, change) - change.abs() <= rounding;
        self.beta[place] = match (lands, change > 0.0) {
            (true, true) => upper,
            (true, false) => lower,
            (false, _) => beta + change,
        };
    }
}
