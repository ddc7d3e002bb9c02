//! The vectorised passes of SMO, over a subproblem padded to whole registers.
//!
//! To find *where* a least or greatest value is, its low bits are replaced by its place: its tag.

use mercer_linalg::Real;
use mercer_linalg::simd::{MAX_LANES, Simd, Vector};

use super::block::Block;
use super::subproblem::Subproblem;

/// Added to a slope, takes a variable out of the running. Infinity would not survive a tag.
const BARRED: f64 = 1e30;
/// The micro-kernels work on this many rows together.
const ROWS_AT_ONCE: usize = 6;

pub(super) struct Lanes<'a, T> {
    pub(super) slope: &'a mut [T],
    /// 0, or `BARRED` where the variable cannot rise.
    rise_bar: &'a mut [T],
    /// 0, or −`BARRED` where it cannot fall.
    fall_bar: &'a mut [T],
    /// The side that those two are for. Every other variable is barred.
    side: u8,
    /// The two for the other side, if there is one.
    waiting_bars: [&'a mut [T]; 2],
    /// 0, or −`BARRED` where its row is in the block.
    fetched_bar: &'a mut [T],
    pub(super) diagonal: &'a [T],
    tags: &'a [T],
    tag_mask: u64,
}

type Two<S, T> = Vector<S, T, 2>;

impl<'a, T: Real> Lanes<'a, T> {
    /// How many rows' worth of storage it takes.
    pub(super) const VECTORS: usize = 8;

    #[inline(always)]
    pub(super) fn new(problem: &Subproblem<'_, '_, T>, unit: f64, storage: &'a mut [T]) -> Self {
        let (slope, rest) = storage.split_at_mut(problem.block.stride);
        let (rise_bar, rest) = rest.split_at_mut(problem.block.stride);
        let (fall_bar, rest) = rest.split_at_mut(problem.block.stride);
        let (other_rise_bar, rest) = rest.split_at_mut(problem.block.stride);
        let (other_fall_bar, rest) = rest.split_at_mut(problem.block.stride);
        let (fetched_bar, rest) = rest.split_at_mut(problem.block.stride);
        let (diagonal, tags) = rest.split_at_mut(problem.block.stride);
        rise_bar.fill(T::from_f64(BARRED));
        fall_bar.fill(T::from_f64(-BARRED));
        if problem.has_two_sides {
            other_rise_bar.copy_from_slice(rise_bar);
            other_fall_bar.copy_from_slice(fall_bar);
        }
        let waiting_bars = [other_rise_bar, other_fall_bar];
        (0..).zip(&mut *tags).for_each(|(place, tag)| *tag = T::with_bits(place));
        for place in 0..problem.len() {
            slope[place] = T::from_f64(problem.slope[place] * (1.0 / unit));
            diagonal[place] = problem.block.diagonal[place];
            fetched_bar[place] = T::from_f64(if problem.block.has(place) { -BARRED } else { 0.0 });
        }
        let tag_mask = problem.block.stride.next_power_of_two() as u64 - 1;
        let mut lanes = Self {
            slope,
            rise_bar,
            fall_bar,
            side: 0,
            waiting_bars,
            fetched_bar,
            diagonal,
            tags,
            tag_mask,
        };
        (0..problem.len()).for_each(|place| lanes.bar(problem, place));
        lanes
    }

    #[inline(always)]
    pub(super) fn bar(&mut self, problem: &Subproblem<'_, '_, T>, place: usize) {
        let [rise_bar, fall_bar] = if problem.side[place] == self.side {
            [&mut self.rise_bar, &mut self.fall_bar]
        } else {
            self.waiting_bars.each_mut()
        };
        rise_bar[place] = T::from_f64(if problem.room(place, 1.0) > 0.0 { 0.0 } else { BARRED });
        fall_bar[place] = T::from_f64(if problem.room(place, -1.0) > 0.0 { 0.0 } else { -BARRED });
    }

    /// Lets the other side's variables move, and bars this one's.
    #[inline(always)]
    pub(super) fn switch_sides(&mut self) {
        std::mem::swap(&mut self.rise_bar, &mut self.waiting_bars[0]);
        std::mem::swap(&mut self.fall_bar, &mut self.waiting_bars[1]);
        self.side ^= 1;
    }

    #[inline(always)]
    pub(super) fn can_rise(&self, place: usize) -> bool {
        self.rise_bar[place].into() == 0.0
    }

    #[inline(always)]
    pub(super) fn can_fall(&self, place: usize) -> bool {
        self.fall_bar[place].into() == 0.0
    }

    /// Makes sure of the row of `place`. A few rows cost little more than one, so with it come those
    /// of the variables whose slopes are furthest past `middle`: the likeliest to move next.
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
        self.fetched_bar[place] = T::from_f64(-BARRED);
        let width = Two::<S, T>::LANES;
        let untagged = Two::splat(simd, T::with_bits(!self.tag_mask));
        let (middle, mut best) = (untagged.constant(middle), untagged.constant(-BARRED));
        let bars = self.rise_bar.chunks_exact(width).zip(self.fall_bar.chunks_exact(width));
        let own = self.slope.chunks_exact(width).zip(self.tags.chunks_exact(width));
        for (((slopes, tags), (rise_bar, fall_bar)), fetched_bar) in
            own.zip(bars).zip(self.fetched_bar.chunks_exact(width))
        {
            let slope = Two::load(simd, slopes);
            let rise = middle - slope - Two::load(simd, rise_bar);
            let urgency =
                rise.max(slope - middle + Two::load(simd, fall_bar)) + Two::load(simd, fetched_bar);
            best = best.max((urgency & untagged) | Two::load(simd, tags));
        }
        // Each lane has its own best, and the best few of those will do.
        let mut candidates = [T::default(); 2 * MAX_LANES];
        best.store(&mut candidates);
        candidates[..width].sort_unstable_by(|a, b| (*b).into().total_cmp(&(*a).into()));
        let urgent = candidates[..width]
            .iter()
            .take(ROWS_AT_ONCE - 1)
            .filter(|&&urgency| urgency.into() > 0.0);
        let mut places: Vec<usize> = urgent
            .map(|&urgency| self.place(urgency))
            .filter(|&other| other != place && other < block.points.len())
            .collect();
        places.iter().for_each(|&other| self.fetched_bar[other] = T::from_f64(-BARRED));
        places.push(place);
        block.fetch(&places);
    }

    #[inline(always)]
    fn place(&self, tagged: T) -> usize {
        ((tagged.bits() & self.tag_mask) as usize).min(self.slope.len() - 1)
    }

    /// slope += step·(rowᵢ − rowⱼ). Returns the place of the lowest slope that can rise, and the
    /// highest slope that can fall.
    #[inline(always)]
    pub(super) fn update<S: Simd>(
        &mut self,
        simd: S,
        row_i: &[T],
        row_j: &[T],
        step: f64,
    ) -> (usize, f64) {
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
    pub(super) fn best_partner<S: Simd>(&self, simd: S, i: usize, row_i: &[T]) -> usize {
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
