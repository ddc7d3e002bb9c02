//! SMO proper, on a subproblem: raise βᵢ and lower βⱼ by the same exact step.
//!
//! i has the lowest slope g among those that can rise. j is the partner that gains the most,
//! (gⱼ − gᵢ)² / (Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ), as in Fan, Chen and Lin (2005).

use mercer_linalg::simd::{InstructionSet, Simd, Task, Vector};
use mercer_linalg::{Aligned, Real};

use super::subproblem::{Outcome, Subproblem};

/// Added to a slope, takes a variable out of the running. Infinity would not survive a tag.
const BARRED: f64 = 1e30;

/// Takes at most `budget` steps towards a violation of `target`, and counts them.
pub(super) fn solve<T: Real>(
    problem: &mut Subproblem<T>,
    violation: f64,
    target: f64,
    budget: u64,
) -> (Outcome, u64) {
    InstructionSet::current().run(Pairs { problem, unit: violation, target, budget })
}

struct Pairs<'a, T> {
    problem: &'a mut Subproblem<T>,
    /// Slopes are held in this unit, which suits any problem to the range of `T`.
    unit: f64,
    target: f64,
    budget: u64,
}

impl<T: Real> Task for Pairs<'_, T> {
    type Output = (Outcome, u64);

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> (Outcome, u64) {
        let Self { problem, unit, target, budget } = self;
        let mut storage = Aligned::zeros(5 * problem.stride);
        let mut lanes = Lanes::new(problem, unit, &mut storage);
        // Tags blur the last bits of a slope, so one call can only gain so many digits.
        let target = (target / unit).max(32.0 * problem.stride as f64 * T::ROUNDOFF);
        let (mut i, mut highest) = lanes.update(simd, problem.row(0), problem.row(0), 0.0);
        let (mut outcome, mut steps) = (Outcome::IllConditioned, 0);
        while steps < budget {
            let lowest: f64 = lanes.slope[i].into();
            let is_open =
                i < problem.len() && problem.room(i, 1.0) > 0.0 && highest - lowest > target;
            let j = if is_open { lanes.best_partner(simd, i, problem.row(i)) } else { usize::MAX };
            if j >= problem.len()
                || problem.room(j, -1.0) <= 0.0
                || lanes.slope[j] <= lanes.slope[i]
            {
                outcome = Outcome::Settled;
                break;
            }
            let (k_ii, k_jj): (f64, f64) = (lanes.diagonal[i].into(), lanes.diagonal[j].into());
            let curvature = k_ii + k_jj - 2.0 * problem.row(i)[j].into();
            let rounding = 4.0 * T::ROUNDOFF * (k_ii.abs() + k_jj.abs());
            let room = problem.room(i, 1.0).min(problem.room(j, -1.0));
            if curvature <= rounding && room == f64::INFINITY {
                outcome = Outcome::Unbounded;
                break;
            }
            let step = room.min(unit * (lanes.slope[j].into() - lowest) / curvature.max(rounding));
            problem.shift(i, step);
            problem.shift(j, -step);
            lanes.bar(problem, i);
            lanes.bar(problem, j);
            (i, highest) = lanes.update(simd, problem.row(i), problem.row(j), step / unit);
            steps += 1;
        }
        for (slope, &scaled) in problem.slope.iter_mut().zip(&*lanes.slope) {
            *slope = unit * scaled.into();
        }
        (outcome, steps)
    }
}

/// The subproblem's vectors, padded to whole registers.
///
/// To find *where* a least or greatest value is, its low bits are replaced by its place: its tag.
struct Lanes<'a, T> {
    slope: &'a mut [T],
    /// 0, or `BARRED` where the variable cannot rise.
    rise_bar: &'a mut [T],
    /// 0, or −`BARRED` where it cannot fall.
    fall_bar: &'a mut [T],
    diagonal: &'a [T],
    tags: &'a [T],
    tag_mask: u64,
}

type Two<S, T> = Vector<S, T, 2>;

impl<'a, T: Real> Lanes<'a, T> {
    #[inline(always)]
    fn new(problem: &Subproblem<T>, unit: f64, storage: &'a mut [T]) -> Self {
        let (slope, rest) = storage.split_at_mut(problem.stride);
        let (rise_bar, rest) = rest.split_at_mut(problem.stride);
        let (fall_bar, rest) = rest.split_at_mut(problem.stride);
        let (diagonal, tags) = rest.split_at_mut(problem.stride);
        rise_bar.fill(T::from_f64(BARRED));
        fall_bar.fill(T::from_f64(-BARRED));
        (0..).zip(&mut *tags).for_each(|(place, tag)| *tag = T::with_bits(place));
        for place in 0..problem.len() {
            slope[place] = T::from_f64(problem.slope[place] / unit);
            diagonal[place] = problem.row(place)[place];
        }
        let tag_mask = problem.stride.next_power_of_two() as u64 - 1;
        let mut lanes = Self { slope, rise_bar, fall_bar, diagonal, tags, tag_mask };
        (0..problem.len()).for_each(|place| lanes.bar(problem, place));
        lanes
    }

    #[inline(always)]
    fn bar(&mut self, problem: &Subproblem<T>, place: usize) {
        self.rise_bar[place] =
            T::from_f64(if problem.room(place, 1.0) > 0.0 { 0.0 } else { BARRED });
        self.fall_bar[place] =
            T::from_f64(if problem.room(place, -1.0) > 0.0 { 0.0 } else { -BARRED });
    }

    #[inline(always)]
    fn place(&self, tagged: T) -> usize {
        ((tagged.bits() & self.tag_mask) as usize).min(self.slope.len() - 1)
    }

    /// slope += step·(rowᵢ − rowⱼ). Returns the place of the lowest slope that can rise, and the
    /// highest slope that can fall.
    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, row_i: &[T], row_j: &[T], step: f64) -> (usize, f64) {
        let width = Two::<S, T>::LANES;
        let untagged = Two::splat(simd, T::with_bits(!self.tag_mask));
        let step = untagged.constant(step);
        let (mut lowest, mut highest) = (step.constant(2.0 * BARRED), step.constant(-2.0 * BARRED));
        let rows = row_i.chunks_exact(width).zip(row_j.chunks_exact(width));
        let bars = self.rise_bar.chunks_exact(width).zip(self.fall_bar.chunks_exact(width));
        let own = self.slope.chunks_exact_mut(width).zip(self.tags.chunks_exact(width));
        for (((slopes, tags), (k_i, k_j)), (rise_bar, fall_bar)) in own.zip(rows).zip(bars) {
            let slope =
                step.mul_add(Two::load(simd, k_i) - Two::load(simd, k_j), Two::load(simd, slopes));
            slope.store(slopes);
            lowest = lowest
                .min(((slope + Two::load(simd, rise_bar)) & untagged) | Two::load(simd, tags));
            highest = highest.max(slope + Two::load(simd, fall_bar));
        }
        (self.place(lowest.least()), highest.greatest().into())
    }

    /// The place of the variable whose fall gains the most against a rise of `i`.
    #[inline(always)]
    fn best_partner<S: Simd>(&self, simd: S, i: usize, row_i: &[T]) -> usize {
        let width = Two::<S, T>::LANES;
        let untagged = Two::splat(simd, T::with_bits(!self.tag_mask));
        let (slope_i, k_ii) = (Two::splat(simd, self.slope[i]), Two::splat(simd, self.diagonal[i]));
        let flattest =
            k_ii.constant(T::ROUNDOFF * self.diagonal[i].into().abs() + (-T::EXP2_RANGE).exp2());
        let (zero, minus_two) = (k_ii.constant(0.0), k_ii.constant(-2.0));
        let mut best = zero;
        let matrix = row_i.chunks_exact(width).zip(self.diagonal.chunks_exact(width));
        let own = self.slope.chunks_exact(width).zip(self.fall_bar.chunks_exact(width));
        for (((slopes, fall_bar), (k_ij, k_jj)), tags) in
            own.zip(matrix).zip(self.tags.chunks_exact(width))
        {
            let drop = (Two::load(simd, slopes) + Two::load(simd, fall_bar) - slope_i).max(zero);
            let curvature = minus_two.mul_add(Two::load(simd, k_ij), Two::load(simd, k_jj) + k_ii);
            let gain = drop * drop / curvature.max(flattest);
            best = best.max((gain & untagged) | Two::load(simd, tags));
        }
        self.place(best.greatest())
    }
}
