//! Newton's method on the free variables, for subproblems on which steps in pairs stall.
//!
//! With g the gradients of the *basis*, and M its block of K plus a small ridge, the step is
//!
//! ```text
//! d = −M⁻¹(g − λ1),    with the λ that makes Σd = 0
//! ```
//!
//! A variable that meets its bound on the way leaves the basis, and the step goes on without it.
//! Only when it is complete do the other gradients learn of it, and then many violators enter at once.
//! So a change of the basis costs one pass over the factor, and no pass over K.

use mercer_linalg::simd::{dot, vectorized};
use mercer_linalg::{Real, sort};

use super::cholesky::Cholesky;
use super::subproblem::{Goal, Subproblem};

/// The most variables in a basis.
pub(super) const LARGEST_BASIS: usize = 2048;
/// As a share of the diagonal, in `f32` and in `f64`: enough to outweigh the rounding of K.
const RIDGES: (f64, f64) = (4e-6, 1e-12);
/// Times that violators may enter in one call.
const ROUNDS: usize = 100;
/// The factor's extra columns: U⁻ᵀ1 and U⁻ᵀg.
const ONES: usize = 0;
const GRADIENT: usize = 1;

/// Why it fell short, where the active-set method may not.
pub(super) enum Failure {
    /// K is not positive semi-definite.
    NotConvex,
    /// Rounding hides the way on, or the steps or the time ran out.
    Stuck,
}

/// Takes steps towards `goal`, and counts them. Also returns the size of the basis.
/// Every box must be finite, and all the variables must share one sum.
pub(super) fn solve<T: Real>(
    problem: &mut Subproblem<'_, '_, T>,
    goal: Goal<'_>,
) -> (Result<usize, Failure>, u64) {
    let (factor, lift) =
        (Cholesky::new(problem.len().min(LARGEST_BASIS)), problem.typical_diagonal());
    let mut method = Newton { problem, basis: Vec::new(), factor, lift, steps: 0, goal };
    let end = vectorized(
        #[inline(always)]
        || {
            let mut entering = method.free_variables();
            for _ in 0..ROUNDS {
                // Steps in pairs go on with a basis that has grown too large.
                if !method.factor.reserve(method.basis.len() + entering.len()) {
                    break;
                }
                method.admit(&entering)?;
                method.round()?;
                method.problem.note_steps(method.steps);
                let Some(violators) = method.violators(goal.target) else { break };
                entering = violators;
            }
            Ok(method.basis.len())
        },
    );
    (end, method.steps)
}

struct Newton<'a, 'b, 'c, T> {
    problem: &'c mut Subproblem<'a, 'b, T>,
    basis: Vec<usize>,
    /// Of M plus `lift` in every entry, which changes nothing along a d that keeps the sum.
    factor: Cholesky<2>,
    lift: f64,
    steps: u64,
    goal: Goal<'c>,
}

impl<T: Real> Newton<'_, '_, '_, T> {
    #[inline(always)]
    fn may_go_on(&mut self) -> bool {
        let may = self.goal.allows(self.steps);
        self.steps += u64::from(may);
        may
    }

    /// Those furthest from their bounds come first, since the last are the cheapest to remove.
    fn free_variables(&self) -> Vec<usize> {
        let room = |place| self.problem.room(place, 1.0).min(self.problem.room(place, -1.0));
        let mut free: Vec<usize> = (0..self.problem.len()).filter(|&at| room(at) > 0.0).collect();
        sort::by_key(&mut free, |&at| -room(at));
        free
    }

    /// The worst of those outside the basis, or `None` if the violation is within `target`.
    fn violators(&self, target: f64) -> Option<Vec<usize>> {
        let problem = &*self.problem;
        let level = self.basis.iter().map(|&place| problem.gradient[place]).sum::<f64>()
            / self.basis.len() as f64;
        let excess = |place: usize| {
            let excess = problem.gradient[place] - level;
            if problem.room(place, -excess) > 0.0 { excess.abs() } else { 0.0 }
        };
        let mut violators: Vec<usize> =
            (0..problem.len()).filter(|&place| excess(place) > target / 2.0).collect();
        if violators.is_empty() {
            return None;
        }
        let mut is_basic = vec![false; problem.len()];
        self.basis.iter().for_each(|&place| is_basic[place] = true);
        violators.retain(|&place| !is_basic[place]);
        sort::by_key(&mut violators, |&at| -excess(at));
        violators.truncate(12 + self.basis.len() / 8);
        Some(violators)
    }

    #[inline(always)]
    fn admit(&mut self, places: &[usize]) -> Result<(), Failure> {
        let block = &mut *self.problem.block;
        block.fetch(&places.iter().copied().filter(|&at| !block.has(at)).collect::<Vec<_>>());
        for &place in places {
            if !self.may_go_on() {
                return Err(Failure::Stuck);
            }
            let row = self.problem.block.row(place);
            let mut column: Vec<f64> =
                self.basis.iter().map(|&other| row[other].into() + self.lift).collect();
            self.factor.forward(&mut column);
            let diagonal = row[place].into() + self.lift;
            let ridge = if size_of::<T>() == 4 { RIDGES.0 } else { RIDGES.1 };
            if !self.factor.push(&column, diagonal * (1.0 + ridge), [1.0, 0.0]) {
                return Err(Failure::NotConvex);
            }
            self.basis.push(place);
        }
        if self.basis.is_empty() { Err(Failure::Stuck) } else { Ok(()) }
    }

    /// Minimises over the basis, and brings every gradient up to date. Fails if that gained nothing.
    #[inline(always)]
    fn round(&mut self) -> Result<(), Failure> {
        let places = self.basis.clone();
        let before: Vec<f64> = places.iter().map(|&place| self.problem.beta[place]).collect();
        let gradients: Vec<f64> =
            places.iter().map(|&place| self.problem.gradient[place]).collect();
        let mut forwarded = gradients.clone();
        self.factor.forward(&mut forwarded);
        self.factor.extra[GRADIENT] = forwarded;
        let mut is_complete = false;
        while !is_complete && self.may_go_on() {
            is_complete = self.step();
        }

        let problem = &mut *self.problem;
        let changes: Vec<f64> =
            places.iter().zip(&before).map(|(&place, was)| problem.beta[place] - was).collect();
        let mut response = vec![0.0; problem.len()];
        problem.add_sums(&places, &changes, &mut response);
        let midway =
            places.iter().zip(gradients).map(|(&place, gradient)| gradient + response[place] / 2.0);
        let has_gained = dot(&midway.collect::<Vec<_>>(), &changes) < 0.0;
        if has_gained {
            problem.gradient.iter_mut().zip(response).for_each(|(entry, change)| *entry += change);
        } else {
            places.iter().zip(before).for_each(|(&place, was)| problem.beta[place] = was);
        }
        if is_complete && (has_gained || places.len() == 1) { Ok(()) } else { Err(Failure::Stuck) }
    }

    /// Goes along d as far as the bounds allow, and says whether that was all the way.
    #[inline(always)]
    fn step(&mut self) -> bool {
        let [ones, gradients] = [ONES, GRADIENT].map(|column| &self.factor.extra[column]);
        let level = dot(ones, gradients) / dot(ones, ones);
        let downhill: Vec<f64> =
            ones.iter().zip(gradients).map(|(one, g)| level * one - g).collect();
        let mut direction = downhill.clone();
        self.factor.backward(&mut direction);
        // The sum must hold to the last bit, however ill-conditioned the factor.
        direction[0] -= direction.iter().sum::<f64>();
        if self.basis.len() == 1 || !direction[0].is_finite() {
            return true;
        }
        let reach = |(&place, &d): (&usize, &f64)| self.problem.room(place, d) / d.abs();
        let reaches: Vec<f64> = self.basis.iter().zip(&direction).map(reach).collect();
        let length = reaches.iter().copied().fold(1.0, f64::min);
        for (&place, &d) in self.basis.iter().zip(&direction).filter(|&(_, d)| length * d != 0.0) {
            self.problem.shift(place, length * d);
        }
        for (gradient, fall) in self.factor.extra[GRADIENT].iter_mut().zip(downhill) {
            *gradient += length * fall;
        }
        for rank in (0..reaches.len()).rev().filter(|&rank| reaches[rank] <= length) {
            if self.basis.len() > 1 {
                self.basis.remove(rank);
                self.factor.remove(rank);
            }
        }
        length == 1.0
    }
}
