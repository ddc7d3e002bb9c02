//! The problem in the working set alone, with its block of K in memory.
//!
//! Each variable keeps to one side of 0 here, where ε|β| is linear, so this is a plain quadratic.

use mercer_linalg::Real;
use mercer_monitor::Monitor;

use super::block::Block;
use super::cache::add_rows;
use super::checkpoints::Schedule;
use super::variables::Variables;

/// How a subproblem went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// It went as far as it could or was asked to.
    Settled,
    /// Steps in pairs were too slow for it, with about this many variables free.
    IllConditioned { basis: usize },
    /// The objective falls without end along some ray.
    Unbounded,
}

/// When a method that works on a subproblem should stop.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    /// At the start.
    pub(super) violation: f64,
    /// The violation to reach.
    pub(super) target: f64,
    /// The most steps to take.
    pub(super) budget: u64,
    pub(super) monitor: &'a Monitor<'a>,
}

impl Goal<'_> {
    /// Whether another step may follow so many, which are costly enough to poll the monitor often.
    #[inline(always)]
    pub(super) fn allows(&self, steps: u64) -> bool {
        steps < self.budget && (steps % 64 < 63 || self.monitor.advance(0, self.violation).is_ok())
    }
}

pub(super) struct Subproblem<'a, 'b, T> {
    pub(super) block: &'b mut Block<'a, T>,
    pub(super) beta: Vec<f64>,
    pub(super) bounds: Vec<(f64, f64)>,
    /// The objective's gradient, less a constant that brings it near 0.
    pub(super) gradient: Vec<f64>,
    /// The sum that each variable belongs to: 1 above 0 where ‖β‖₁ is kept, and else 0.
    pub(super) side: Vec<u8>,
    pub(super) has_two_sides: bool,
    /// Whether it has all the active variables, so that solving it closely is not wasted.
    pub(super) is_whole: bool,
    /// The steps that were taken before the method that is running began.
    pub(super) steps_before: u64,
    pub(super) schedule: Schedule,
    /// β at each checkpoint that has come due.
    pub(super) checkpoints: Vec<Vec<f64>>,
}

impl<'a, 'b, T: Real> Subproblem<'a, 'b, T> {
    /// Takes on the variables `members`. `level` is about where the free variables' gradients will meet.
    pub(super) fn new(
        block: &'b mut Block<'a, T>,
        variables: &Variables,
        members: &[usize],
        active: usize,
        level: f64,
    ) -> Self {
        let (size, has_two_sides) = (members.len(), variables.keeps_l1_norm);
        let of = |column: &[f64]| members.iter().map(|&index| column[index]).collect::<Vec<_>>();
        let (beta, mut gradient) = (of(&variables.beta), of(&variables.gradient));
        let mut bounds: Vec<_> = members.iter().map(|&index| variables.bounds[index]).collect();
        let mut side = vec![0; size];
        gradient.iter_mut().for_each(|gradient| *gradient -= level);
        if variables.l1_weight != 0.0 || has_two_sides {
            for place in 0..size {
                let (beta, (lower, upper)) = (beta[place], bounds[place]);
                let leans_up = (lower >= 0.0) | ((upper > 0.0) & (gradient[place] < 0.0));
                let is_positive = (beta > 0.0) | ((beta == 0.0) & leans_up);
                let halves = [(lower, upper.min(0.0)), (lower.max(0.0), upper)];
                bounds[place] = halves[usize::from(is_positive)];
                gradient[place] += [-1.0, 1.0][usize::from(is_positive)] * variables.l1_weight;
                side[place] = u8::from(has_two_sides & is_positive);
            }
        }
        Self {
            block,
            beta,
            bounds,
            gradient,
            side,
            has_two_sides,
            is_whole: size == active,
            steps_before: variables.iterations,
            schedule: variables.checkpoints.schedule,
            checkpoints: Vec::new(),
        }
    }

    /// Takes a checkpoint if one is due, now that the method that is running has taken `steps`.
    #[inline(always)]
    pub(super) fn note_steps(&mut self, steps: u64) {
        if self.steps_before + steps >= self.schedule.due {
            self.checkpoint(self.steps_before + steps);
        }
    }

    #[cold]
    fn checkpoint(&mut self, steps: u64) {
        self.schedule.due = steps + 1 + steps / self.schedule.divisor;
        self.checkpoints.push(self.beta.clone());
    }

    /// The median size of K's diagonal, or 1 if that is 0.
    pub(super) fn typical_diagonal(&self) -> f64 {
        let mut sizes: Vec<f64> =
            self.block.diagonal[..self.len()].iter().map(|&value| value.into().abs()).collect();
        let median = *sizes.select_nth_unstable_by(self.len() / 2, f64::total_cmp).1;
        if median > 0.0 { median } else { 1.0 }
    }

    /// sumsᵢ += Σⱼ K(i, placeⱼ)·weightⱼ, within the block.
    pub(super) fn add_sums(&self, places: &[usize], weights: &[f64], sums: &mut [f64]) {
        let row = |(&place, &weight)| (self.block.row(place), weight);
        let rows: Vec<_> = places.iter().zip(weights).map(row).collect();
        add_rows(&rows, 0, sums);
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.beta.len()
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
