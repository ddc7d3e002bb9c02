//! SMO proper, on a subproblem: raise βᵢ and lower βⱼ by the same exact step.
//!
//! i has the lowest gradient g among those that can rise. j is the partner that gains the most,
//! (gⱼ − gᵢ)² / (Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ), as in Fan, Chen and Lin (2005). With two sides, they take turns.

use mercer_linalg::simd::{Simd, Task};
use mercer_linalg::{Aligned, Real};

use super::lanes::Lanes;
use super::newton::LARGEST_BASIS;
use super::strategy::Patience;
use super::subproblem::{Goal, Outcome, Subproblem};

/// Steps that one side takes alone after the other was found settled.
const SOLO_STEPS: u64 = 8;

/// Takes steps towards its goal, and counts them.
pub(super) struct Pairs<'a, 'b, 'c, T> {
    pub(super) problem: &'c mut Subproblem<'a, 'b, T>,
    pub(super) goal: Goal<'c>,
    pub(super) patience: Patience,
}

impl<T: Real> Task for Pairs<'_, '_, '_, T> {
    type Output = (Outcome, u64);

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> (Outcome, u64) {
        // Gradients are held in units of the violation, which suits any problem to the range of `T`.
        let Goal { violation: unit, target, budget, monitor } = self.goal;
        let Self { problem, patience, .. } = self;
        let mut storage = Aligned::zeros(Lanes::<T>::VECTORS * problem.block.stride);
        let mut lanes = Lanes::new(problem, unit, &mut storage);
        // Tags blur the last bits of a gradient, so one call can only gain so many digits.
        let target = (target / unit).max(32.0 * problem.block.stride as f64 * T::ROUNDOFF);
        let (mut i, mut highest) = lanes.update(simd, lanes.diagonal, lanes.diagonal, 0.0);
        let (mut outcome, mut steps) = (Outcome::Settled, 0);
        // The step at which a side was last found settled.
        let mut settled_at = None;
        while steps < budget && problem.block.is_finite {
            let lowest: f64 = lanes.gradient[i].into();
            if !(lanes.can_rise(i) && highest - lowest > target) {
                if !problem.has_two_sides || settled_at.replace(steps) == Some(steps) {
                    break;
                }
                lanes.switch_sides();
                (i, highest) = lanes.update(simd, lanes.diagonal, lanes.diagonal, 0.0);
                continue;
            }
            if steps % 4096 == 4095 && monitor.advance(0, unit * (highest - lowest)).is_err() {
                break;
            }
            if steps % 128 == 127
                && let Some(basis) = stalls(problem, steps, patience)
            {
                outcome = Outcome::IllConditioned { basis };
                break;
            }
            let middle = 0.5 * (lowest + highest);
            lanes.fetch(simd, problem.block, i, middle);
            let j = lanes.best_partner(simd, i, problem.block.row(i));
            if !lanes.can_fall(j) || lanes.gradient[j] <= lanes.gradient[i] {
                break;
            }
            lanes.fetch(simd, problem.block, j, middle);
            let (k_ii, k_jj): (f64, f64) =
                (problem.block.diagonal[i].into(), problem.block.diagonal[j].into());
            let curvature = k_ii + k_jj - 2.0 * problem.block.row(i)[j].into();
            let rounding = 4.0 * T::ROUNDOFF * (k_ii.abs() + k_jj.abs());
            let room = problem.room(i, 1.0).min(problem.room(j, -1.0));
            if curvature <= rounding && room == f64::INFINITY {
                outcome = Outcome::Unbounded;
                break;
            }
            let step =
                room.min(unit * (lanes.gradient[j].into() - lowest) / curvature.max(rounding));
            problem.shift(i, step);
            problem.shift(j, -step);
            lanes.bar(problem, i);
            lanes.bar(problem, j);
            if problem.has_two_sides && settled_at.is_none_or(|then| steps >= then + SOLO_STEPS) {
                lanes.switch_sides();
            }
            (i, highest) =
                lanes.update(simd, problem.block.row(i), problem.block.row(j), step / unit);
            steps += 1;
            problem.note_steps(steps);
        }
        for (gradient, &scaled) in problem.gradient.iter_mut().zip(&*lanes.gradient) {
            *gradient = unit * scaled.into();
        }
        (outcome, steps)
    }
}

/// Once steps in pairs have used up `patience`, the size of the basis that would take over.
#[inline(always)]
fn stalls<T>(problem: &Subproblem<'_, '_, T>, steps: u64, patience: Patience) -> Option<usize> {
    let (mut support, mut free) = (0, 0);
    for (&beta, &(lower, upper)) in problem.beta.iter().zip(&problem.bounds) {
        support += usize::from(beta != 0.0);
        free += usize::from((lower < beta) & (beta < upper));
    }
    let (rows, basis) = (support.min(problem.block.rows_present), free.min(patience.largest_basis));
    let enough =
        patience.for_each_row * rows as f64 + patience.for_each_entry * (basis * basis) as f64;
    (free <= LARGEST_BASIS && steps as f64 > enough).then_some(basis)
}
