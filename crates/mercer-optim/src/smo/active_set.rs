//! An active-set method, for subproblems on which steps in pairs stall: large C, unscaled data,
//! a matrix of low rank.
//!
//! The variables of the *basis* share one gradient. The worst violator enters, along the direction d
//! that keeps the sum and keeps those gradients equal:
//!
//! ```text
//! d_entering = ±1,    Σd = 0,    (Kd)ᵢ the same for each i in the basis
//! ```
//!
//! With two sides, each has its own gradient and keeps its own sum.
//!
//! It goes until its gradient meets theirs, when it joins them, or until a bound stops it. Where d has
//! no curvature this crosses the whole box in one step. Each step is an exact line search, so the
//! objective falls even if the factor has drifted.

use mercer_linalg::Real;
use mercer_linalg::simd::{dot, vectorized};

use super::cholesky::Cholesky;
use super::subproblem::{Goal, Outcome, Subproblem};

/// The most variables in a basis.
pub(super) const LARGEST_BASIS: usize = 1024;

/// Takes steps towards `goal`, and counts them.
pub(super) fn solve<T: Real>(
    problem: &mut Subproblem<'_, '_, T>,
    goal: Goal<'_>,
) -> (Outcome, u64) {
    let mut method = ActiveSet::new(problem);
    vectorized(
        #[inline(always)]
        || {
            let (mut pending, mut steps) = (None, 0);
            while steps < 8 * method.problem.len() as u64 && goal.allows(steps) {
                let next = pending.or_else(|| method.worst_violator(goal.target));
                let Some((entering, sign)) = next else { break };
                steps += 1;
                pending = match method.step(entering, sign) {
                    Step::Done => None,
                    Step::Blocked => Some((entering, sign)),
                    Step::Stuck => break,
                    Step::Unbounded => return (Outcome::Unbounded, steps),
                };
                method.problem.note_steps(steps);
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
    /// Of K on the basis, plus `lift` between variables of one side. That equals K where d keeps
    /// the sums, and is singular only if some such d has no curvature.
    factor: Cholesky<0>,
    lift: f64,
}

impl<'a, 'b, 'c, T: Real> ActiveSet<'a, 'b, 'c, T> {
    fn new(problem: &'c mut Subproblem<'a, 'b, T>) -> Self {
        let (size, lift) = (problem.len(), problem.typical_diagonal());
        let factor = Cholesky::new(size.min(LARGEST_BASIS));
        Self { problem, basis: Vec::new(), is_basic: vec![false; size], factor, lift }
    }

    /// The gradient of each side's basis, if it has one.
    #[inline(always)]
    fn levels(&self) -> [Option<f64>; 2] {
        let first = |side| self.basis.iter().find(|&&place| self.problem.side[place] == side);
        [0, 1].map(|side| first(side).map(|&place| self.problem.gradient[place]))
    }

    /// The variable whose gradient is furthest from the basis's in a way that it can move, and its sign.
    #[inline(always)]
    fn worst_violator(&self, target: f64) -> Option<(usize, f64)> {
        let (problem, levels) = (&*self.problem, self.levels().map(Option::unwrap_or_default));
        let (mut rise, mut fall) = ((0.0, 0), (0.0, 0));
        for (place, (gradient, &side)) in problem.gradient.iter().zip(&problem.side).enumerate() {
            let excess = gradient - levels[usize::from(side & 1)];
            if -excess > rise.0 && problem.room(place, 1.0) > 0.0 && !self.is_basic[place] {
                rise = (-excess, place);
            }
            if excess > fall.0 && problem.room(place, -1.0) > 0.0 && !self.is_basic[place] {
                fall = (excess, place);
            }
        }
        let worst = if rise.0 > fall.0 { (rise.1, 1.0) } else { (fall.1, -1.0) };
        (rise.0 + fall.0 > target).then_some(worst)
    }

    #[inline(always)]
    fn step(&mut self, entering: usize, sign: f64) -> Step {
        if !self.problem.block.has(entering) {
            self.problem.block.fetch(&[entering]);
        }
        let (row, side) = (self.problem.block.row(entering), self.problem.side[entering]);
        let lift = |place: usize| if self.problem.side[place] == side { self.lift } else { 0.0 };
        let mut column: Vec<f64> =
            self.basis.iter().map(|&place| row[place].into() + lift(place)).collect();
        self.factor.forward(&mut column);
        let levels = self.levels();
        if levels[usize::from(side)].is_none() {
            return self.admit(entering, &column);
        }
        let levels = levels.map(Option::unwrap_or_default);
        let direction = self.direction(&column, side, sign);
        let places = [&self.basis[..], &[entering]].concat();
        let problem = &mut *self.problem;
        let mut response = vec![0.0; problem.len()];
        problem.add_sums(&places, &direction, &mut response);

        let (mut descent, mut curvature, mut rounding) = (0.0, 0.0, 0.0);
        let (mut room, mut blocker) = (f64::INFINITY, 0);
        for (rank, (&place, &d)) in places.iter().zip(&direction).enumerate() {
            descent -= d * (problem.gradient[place] - levels[usize::from(problem.side[place])]);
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
        for (gradient, response) in problem.gradient.iter_mut().zip(&response) {
            *gradient += length * response;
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
    fn direction(&self, column: &[f64], side: u8, sign: f64) -> Vec<f64> {
        let sides = || self.basis.iter().map(|&place| self.problem.side[place]);
        let ones = |of: u8| {
            let mut ones: Vec<f64> = sides().map(|side| f64::from(side == of)).collect();
            let is_present = ones.contains(&1.0);
            if is_present {
                vectorized(
                    #[inline(always)]
                    || self.factor.forward(&mut ones),
                );
            }
            is_present.then_some(ones)
        };
        // −U·d is the nearest vector to `column` whose product with U⁻ᵀ1 is 1 for the entering
        // variable's side, and 0 for the other.
        let (mut nearest, mut own) = (column.to_vec(), ones(side).unwrap_or_default());
        if let Some(other) = ones(side ^ 1) {
            move_along(&other, 0.0, &mut nearest);
            move_along(&other, 0.0, &mut own);
        }
        move_along(&own, 1.0, &mut nearest);
        let mut direction: Vec<f64> = nearest.iter().map(|entry| -sign * entry).collect();
        self.factor.backward(&mut direction);
        // The sums must hold to the last bit, however ill-conditioned the factor.
        for (of, entering) in [(side, sign), (side ^ 1, 0.0)] {
            let members =
                || (0..).zip(sides()).filter(move |&(_, side)| side == of).map(|(rank, _)| rank);
            let excess = entering + members().map(|rank: usize| direction[rank]).sum::<f64>();
            let size = |rank: &usize| direction[*rank].abs();
            if let Some(largest) = members().max_by(|a, b| size(a).total_cmp(&size(b))) {
                direction[largest] -= excess;
            }
        }
        direction.push(sign);
        direction
    }

    #[inline(always)]
    fn admit(&mut self, entering: usize, column: &[f64]) -> Step {
        if !self.factor.push(column, self.problem.block.diagonal[entering].into() + self.lift, []) {
            return Step::Stuck;
        }
        self.basis.push(entering);
        self.is_basic[entering] = true;
        Step::Done
    }
}

/// Adds to `x` the multiple of `axis` that makes their product `product`.
#[inline(always)]
fn move_along(axis: &[f64], product: f64, x: &mut [f64]) {
    let multiple = (product - dot(axis, x)) / dot(axis, axis);
    x.iter_mut().zip(axis).for_each(|(x, axis)| *x += multiple * axis);
}
