//! The vectorised passes of SMO, over a subproblem padded to whole registers.
//!
//! To find *where* a least or greatest value is, its low bits are replaced by its place: its tag.
//! The passes are bound by their loads, so a variable's tag and the ways in which it may not move
//! share the bits of one number: its mark.

use std::hint::select_unpredictable;

use mercer_linalg::Real;
use mercer_linalg::simd::{MAX_LANES, Simd, Vector};

use super::block::Block;
use super::subproblem::Subproblem;

/// Added to a gradient, takes a variable out of the running. Infinity would not survive a tag.
const BARRED: f64 = 1e30;
/// A mark has the bits of this number if its variable cannot rise.
const CANNOT_RISE: f64 = 1.0;
/// And of this one, which has none in common with it, if it cannot fall.
const CANNOT_FALL: f64 = 2.0;
/// The micro-kernels work on this many rows together.
const ROWS_AT_ONCE: usize = 6;

pub(super) struct Lanes<'a, T> {
    pub(super) gradient: &'a mut [T],
    marks: &'a mut [T],
    /// The side that the marks are for. Every other variable is barred.
    side: u8,
    /// The marks for the other side, if there is one.
    waiting_marks: &'a mut [T],
    /// 0, or −`BARRED` where its row is in the block.
    fetched_bar: &'a mut [T],
    pub(super) diagonal: &'a [T],
    tag_mask: u64,
}

type Two<S, T> = Vector<S, T, 2>;

#[inline(always)]
fn mark<T: Real>(place: usize, beta: f64, (lower, upper): (f64, f64)) -> T {
    let unless = |is_able, flag| select_unpredictable(is_able, 0, T::from_f64(flag).bits());
    T::with_bits(
        place as u64 | unless(beta < upper, CANNOT_RISE) | unless(beta > lower, CANNOT_FALL),
    )
}

/// The marks of two registers of variables.
#[derive(Clone, Copy)]
struct Marks<S: Simd, T: Real>(Two<S, T>);

impl<S: Simd, T: Real> Marks<S, T> {
    /// The gradients of those that can rise, and `BARRED` for the rest.
    #[inline(always)]
    fn rising(self, gradient: Two<S, T>) -> Two<S, T> {
        (self.0 & gradient.constant(CANNOT_RISE))
            .mul_add(gradient.constant(BARRED / CANNOT_RISE), gradient)
    }

    /// The gradients of those that can fall, and −`BARRED` for the rest.
    #[inline(always)]
    fn falling(self, gradient: Two<S, T>) -> Two<S, T> {
        (self.0 & gradient.constant(CANNOT_FALL))
            .mul_add(gradient.constant(-BARRED / CANNOT_FALL), gradient)
    }

    #[inline(always)]
    fn tagged(self, simd: S, values: Two<S, T>, tag_mask: u64) -> Two<S, T> {
        (values & Two::splat(simd, T::with_bits(!tag_mask)))
            | (self.0 & Two::splat(simd, T::with_bits(tag_mask)))
    }
}

impl<'a, T: Real> Lanes<'a, T> {
    /// How many rows' worth of storage it takes.
    pub(super) const VECTORS: usize = 5;

    #[inline(always)]
    pub(super) fn new(problem: &Subproblem<'_, '_, T>, unit: f64, storage: &'a mut [T]) -> Self {
        let (len, stride) = (problem.len(), problem.block.stride);
        let (gradient, rest) = storage.split_at_mut(stride);
        let (marks, rest) = rest.split_at_mut(stride);
        let (waiting_marks, rest) = rest.split_at_mut(stride);
        let (fetched_bar, diagonal) = rest.split_at_mut(stride);
        diagonal[..len].copy_from_slice(&problem.block.diagonal[..len]);
        for (scaled, &given) in gradient.iter_mut().zip(&problem.gradient) {
            *scaled = T::from_f64(given * (1.0 / unit));
        }
        for (place, bar) in fetched_bar[..len].iter_mut().enumerate() {
            *bar = T::from_f64(if problem.block.has(place) { -BARRED } else { 0.0 });
        }
        for (place, own) in marks.iter_mut().enumerate() {
            *own = mark(place, 0.0, (0.0, 0.0));
        }
        let tag_mask = stride.next_power_of_two() as u64 - 1;
        let mut lanes =
            Self { gradient, marks, side: 0, waiting_marks, fetched_bar, diagonal, tag_mask };
        if problem.has_two_sides {
            lanes.waiting_marks.copy_from_slice(lanes.marks);
            (0..len).for_each(|place| lanes.bar(problem, place));
        } else {
            let variables = problem.beta.iter().zip(&problem.bounds).enumerate();
            for (own, (place, (&beta, &bounds))) in lanes.marks.iter_mut().zip(variables) {
                *own = mark(place, beta, bounds);
            }
        }
        lanes
    }

    /// Notes which ways a variable can now move.
    #[inline(always)]
    pub(super) fn bar(&mut self, problem: &Subproblem<'_, '_, T>, place: usize) {
        let is_waiting = problem.side[place] != self.side;
        let marks = if is_waiting { &mut self.waiting_marks } else { &mut self.marks };
        marks[place] = mark(place, problem.beta[place], problem.bounds[place]);
    }

    /// Lets the other side's variables move, and bars this one's.
    #[inline(always)]
    pub(super) fn switch_sides(&mut self) {
        std::mem::swap(&mut self.marks, &mut self.waiting_marks);
        self.side ^= 1;
    }

    #[inline(always)]
    pub(super) fn can_rise(&self, place: usize) -> bool {
        self.marks[place].bits() & T::from_f64(CANNOT_RISE).bits() == 0
    }

    #[inline(always)]
    pub(super) fn can_fall(&self, place: usize) -> bool {
        self.marks[place].bits() & T::from_f64(CANNOT_FALL).bits() == 0
    }

    /// Makes sure of the row of `place`. A few rows cost little more than one, so with it come those
    /// of the variables whose gradients are furthest past `middle`: the likeliest to move next.
    #[inline(always)]
    pub(super) fn fetch<S: Simd>(
        &mut self,
        simd: S,
        block: &mut Block<'_, T>,
        place: usize,
        middle: f64,
    ) {
        if block.has(place) {
            return;
        }
        let (width, barred) = (Two::<S, T>::LANES, T::from_f64(-BARRED));
        self.fetched_bar[place] = barred;
        let mut best = Two::splat(simd, barred);
        let middle = best.constant(middle);
        let own = self.gradient.chunks_exact(width).zip(self.marks.chunks_exact(width));
        for ((gradients, marks), fetched_bar) in own.zip(self.fetched_bar.chunks_exact(width)) {
            let (gradient, marks) = (Two::load(simd, gradients), Marks(Two::load(simd, marks)));
            let urgency = (middle - marks.rising(gradient)).max(marks.falling(gradient) - middle);
            let urgency = urgency + Two::load(simd, fetched_bar);
            best = best.max(marks.tagged(simd, urgency, self.tag_mask));
        }
        // Each lane has its own best, and the best few of those will do.
        let mut candidates = [T::default(); 2 * MAX_LANES];
        best.store(&mut candidates);
        let mut places = Vec::with_capacity(ROWS_AT_ONCE);
        for _ in 1..ROWS_AT_ONCE {
            let urgency = Two::load(simd, &candidates).greatest();
            let other = self.place(urgency);
            if urgency.into() > 0.0 && other != place && other < block.points.len() {
                self.fetched_bar[other] = barred;
                places.push(other);
            }
            candidates[other % width] = barred;
        }
        places.push(place);
        block.fetch(&places);
    }

    #[inline(always)]
    fn place(&self, tagged: T) -> usize {
        ((tagged.bits() & self.tag_mask) as usize).min(self.gradient.len() - 1)
    }

    /// gradient += step·(rowᵢ − rowⱼ). Returns the place of the lowest gradient that can rise, and the
    /// highest gradient that can fall.
    #[inline(always)]
    pub(super) fn update<S: Simd>(
        &mut self,
        simd: S,
        row_i: &[T],
        row_j: &[T],
        step: f64,
    ) -> (usize, f64) {
        let (width, step) = (Two::<S, T>::LANES, Two::splat(simd, T::from_f64(step)));
        let (mut lowest, mut highest) = (step.constant(2.0 * BARRED), step.constant(-2.0 * BARRED));
        let rows = row_i.chunks_exact(width).zip(row_j.chunks_exact(width));
        let own = self.gradient.chunks_exact_mut(width).zip(self.marks.chunks_exact(width));
        for ((gradients, marks), (k_i, k_j)) in own.zip(rows) {
            let gradient = step
                .mul_add(Two::load(simd, k_i) - Two::load(simd, k_j), Two::load(simd, gradients));
            gradient.store(gradients);
            let marks = Marks(Two::load(simd, marks));
            lowest = lowest.min(marks.tagged(simd, marks.rising(gradient), self.tag_mask));
            highest = highest.max(marks.falling(gradient));
        }
        (self.place(lowest.least()), highest.greatest().into())
    }

    /// The place of the variable whose fall gains the most against a rise of `i`.
    #[inline(always)]
    pub(super) fn best_partner<S: Simd>(&self, simd: S, i: usize, row_i: &[T]) -> usize {
        let width = Two::<S, T>::LANES;
        let (gradient_i, k_ii) =
            (Two::splat(simd, self.gradient[i]), Two::splat(simd, self.diagonal[i]));
        let flattest =
            k_ii.constant(T::ROUNDOFF * self.diagonal[i].into().abs() + (-T::EXP2_RANGE).exp2());
        let (zero, minus_two) = (k_ii.constant(0.0), k_ii.constant(-2.0));
        let mut best = zero;
        let matrix = row_i.chunks_exact(width).zip(self.diagonal.chunks_exact(width));
        let own = self.gradient.chunks_exact(width).zip(self.marks.chunks_exact(width));
        for ((gradients, marks), (k_ij, k_jj)) in own.zip(matrix) {
            let marks = Marks(Two::load(simd, marks));
            let drop = (marks.falling(Two::load(simd, gradients)) - gradient_i).max(zero);
            let curvature = minus_two.mul_add(Two::load(simd, k_ij), Two::load(simd, k_jj) + k_ii);
            let gain = drop * drop / curvature.max(flattest);
            best = best.max(marks.tagged(simd, gain, self.tag_mask));
        }
        self.place(best.greatest())
    }
}
