//! An active-set method, for subproblems on which steps in pairs crawl: large C, unscaled data,
//! a matrix of low rank.
//!
//! The variables of the *basis* share one slope. The worst violator enters, along the direction d
//! that keeps the sum and keeps those slopes equal:
//!
//! ```text
//! d_entering = ±1,    Σd = 0,    (Kd)ᵢ the same for each i in the basis
//! ```
//!
//! It goes until its slope meets theirs, when it joins them, or until a bound stops it. Where d has
//! no curvature this crosses the whole box in one step. Each step is an exact line search, so the
//! objective falls even if the factor has drifted.

use mercer_linalg::Real;
use mercer_linalg::simd::{dot, vectorized};

use mercer_monitor::Monitor;

use super::cholesky::Cholesky;
use super::subproblem::{Outcome, Subproblem};

/// The most variables in a basis.
pub(super) const LARGEST_BASIS: usize = 1024;

/// Takes at most `budget` steps towards a violation of `target`, and counts them.
pub(super) fn solve<T: Real>(
    problem: &mut Subproblem<'_, '_, T>,
    target: f64,
    budget: u64,
    violation: f64,
    monitor: &Monitor<'_>,
) -> (Outcome, u64) {
    let mut method = ActiveSet::new(problem);
    vectorized(
        #[inline(always)]
        || {
            let (mut pending, mut steps) = (None, 0);
            while steps < budget.min(8 * method.problem.len() as u64)
                && (steps % 64 < 63 || monitor.advance(0, violation).is_ok())
            {
                let Some((entering, sign)) = pending.or_else(|| method.worst_violator(target))
                else {
                    break;
                };
                steps += 1;
                pending = match method.step(entering, sign) {
                    Step::Done => None,
                    Step::Blocked => Some((entering, sign)),
                    Step::Stuck => break,
                    Step::Unbounded => return (Outcome::Unbounded, steps),
                };
            }
            (Outcome::IllConditioned { basis: method.basis.len() }, steps)
        },
    )
}

enum Step {
    Done,
    /// A variable left the basis, and the entering one has further to go.
    Blocked,
    /// Rounding hides the way on.
    Stuck,
    Unbounded,
}

struct ActiveSet<'a, 'b, 'c, T> {
    problem: &'c mut Subproblem<'a, 'b, T>,
    basis: Vec<usize>,
    is_basic: Vec<bool>,
    /// Of K + `lift`·11ᵀ on the basis. That equals K where Σd = 0, and is singular only if some
    /// such d has no curvature.
    factor: Cholesky,
    lift: f64,
}

impl<'a, 'b, 'c, T: Real> ActiveSet<'a, 'b, 'c, T> {
    fn new(problem: &'c mut Subproblem<'a, 'b, T>) -> Self {
        let size = problem.len();
        let mut diagonal: Vec<f64> =
            (0..size).map(|place| problem.block.diagonal[place].into().abs()).collect();
        let median = *diagonal.select_nth_unstable_by(size / 2, f64::total_cmp).1;
        let lift = if median > 0.0 { median } else { 1.0 };
        Self {
            problem,
            basis: Vec::new(),
            is_basic: vec![false; size],
            factor: Cholesky::with_capacity(size.min(LARGEST_BASIS)),
            lift,
        }
    }

    /// The variable whose slope is furthest from the basis's on a side where it can move, and its sign.
    #[inline(always)]
    fn worst_violator(&self, target: f64) -> Option<(usize, f64)> {
        let problem = &*self.problem;
        let level = self.basis.first().map_or(0.0, |&place| problem.slope[place]);
        let (mut rise, mut fall) = ((0.0, 0), (0.0, 0));
        for (place, slope) in problem.slope.iter().enumerate() {
            if level - slope > rise.0 && problem.room(place, 1.0) > 0.0 && !self.is_basic[place] {
                rise = (level - slope, place);
            }
            if slope - level > fall.0 && problem.room(place, -1.0) > 0.0 && !self.is_basic[place] {
                fall = (slope - level, place);
            }
        }
        (rise.0 + fall.0 > target).then_some(if rise.0 > fall.0 {
            (rise.1, 1.0)
        } else {
            (fall.1, -1.0)
        })
    }

    #[inline(always)]
    fn step(&mut self, entering: usize, sign: f64) -> Step {
        if !self.problem.block.has(entering) {
            self.problem.block.fetch(&[entering]);
        }
        let row = self.problem.block.row(entering);
        let mut column: Vec<f64> =
            self.basis.iter().map(|&place| row[place].into() + self.lift).collect();
        self.factor.forward(&mut column);
        if self.basis.is_empty() {
            return self.admit(entering, &column);
        }
        let direction = self.direction(&column, sign);
        let places = [&self.basis[..], &[entering]].concat();
        let problem = &mut *self.problem;
        let mut response = vec![0.0; problem.len()];
        problem.add_sums(&places, &direction, &mut response);

        let (mut descent, mut curvature, mut rounding) = (0.0, 0.0, 0.0);
        let (mut room, mut blocker) = (f64::INFINITY, 0);
        for (rank, (&place, &d)) in places.iter().zip(&direction).enumerate() {
            descent -= d * (problem.slope[place] - problem.slope[places[0]]);
            curvature += d * response[place];
            rounding += 4.0 * T::ROUNDOFF * d * d * problem.block.diagonal[place].into().abs();
            let reach = problem.room(place, d) / d.abs();
            if reach < room {
                (room, blocker) = (reach, rank);
            }
        }
        let is_flat = curvature <= rounding;
        if !(descent > 0.0 && curvature.is_finite()) {
            return Step::Stuck;
        } else if is_flat && room == f64::INFINITY {
            return Step::Unbounded;
        }
        let length = room.min(descent / curvature.max(rounding));
        for (&place, &d) in places.iter().zip(&direction).filter(|&(_, d)| length * d != 0.0) {
            problem.shift(place, length * d);
        }
        for (slope, response) in problem.slope.iter_mut().zip(&response) {
            *slope += length * response;
        }
        if length < room {
            if is_flat { Step::Stuck } else { self.admit(entering, &column) }
        } else if blocker < self.basis.len() {
            self.is_basic[self.basis.remove(blocker)] = false;
            self.factor.remove(blocker);
            Step::Blocked
        } else {
            Step::Done
        }
    }

    /// d on the basis and then on the entering variable, from U⁻ᵀ of the latter's column.
    #[inline(always)]
    fn direction(&self, column: &[f64], sign: f64) -> Vec<f64> {
        let mut ones = vec![1.0; column.len()];
        self.factor.forward(&mut ones);
        let multiplier = (1.0 - dot(&ones, column)) / dot(&ones, &ones);
        let mut direction: Vec<f64> =
            column.iter().zip(&ones).map(|(k, one)| -sign * (k + multiplier * one)).collect();
        self.factor.backward(&mut direction);
        // The sum must hold to the last bit, however ill-conditioned the factor.
        let excess = sign + direction.iter().sum::<f64>();
        if let Some(largest) = direction.iter_mut().max_by(|a, b| a.abs().total_cmp(&b.abs())) {
            *largest -= excess;
        }
        direction.push(sign);
        direction
    }

    #[inline(always)]
    fn admit(&mut self, entering: usize, column: &[f64]) -> Step {
        if !self.factor.push(column, self.problem.block.diagonal[entering].into() + self.lift) {
            return Step::Stuck;
        }
        self.basis.push(entering);
        self.is_basic[entering] = true;
        Step::Done
    }
}
