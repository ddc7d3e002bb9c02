//! How large a working set is, how far to solve it, and when to shrink. These choices change the
//! time that a solution takes, and nothing else.

use mercer_linalg::Real;

use super::active_set::LARGEST_BASIS;
use super::variables::{Extremes, Variables};
use super::{Cost, Smo, Storage, newton};

/// Up to this many variables, a block is computed whole and nothing is gained by shrinking.
const SMALL: usize = 256;
/// What a subproblem may take whatever the memory limit: enough for `SMALL` variables.
const SMALL_BYTES: usize = 1 << 20;
/// The least, the usual largest and the very largest working set, where rows of its block are
/// computed as they are needed.
const LAZY_SIZES: (usize, usize, usize) = (384, 1024, 3072);
/// Within those, its size over the number of variables that a round moves.
const SIZE_OVER_MOVED: f64 = 6.0;
/// A larger working set moves fewer variables in all, but by slower steps. So it may pass the usual
/// size by having a member for every so many multiply-adds in a column.
const COLUMN_COST_A_MEMBER: f64 = 320.0;
/// Up to this many variables, such a working set is all of them.
const LAZY_WHOLE: usize = 4608;
/// The same where threads are waiting, since they can only help between working sets.
const LAZY_WHOLE_SHARED: usize = 2048;
/// Shrink once less than this share of the variables is active.
const ACTIVE_SHARE: f64 = 0.7;
/// How far from the middle an active gradient may lie on its harmless side, as a share of the violation.
const ACTIVE_REACH: f64 = 0.3;
/// Where less than the first share is active, the second share makes a tier between them and the rest.
const TIER_SHARES: (f64, f64) = (0.25, 0.4);
/// The share of the first violation that a sample is solved to.
const SAMPLE_SHARE: f64 = 0.3;
/// Up to this many variables, a tier costs more than it saves.
const UNTIERED: usize = 2048;

/// Fibonacci hashing: the indices with the lowest keys are a sample that takes evenly from every
/// part of a sorted file.
pub fn sample_key(index: usize) -> u32 {
    (index as u32).wrapping_mul(0x9E37_79B9)
}

/// The steps in pairs to take before a method with a factor takes over.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// Of the block, in use.
    pub(super) for_each_row: f64,
    /// Of the factor.
    pub(super) for_each_entry: f64,
    /// A larger basis counts as this large.
    pub(super) largest_basis: usize,
}

pub(super) struct Strategy {
    /// Whether values are cheap enough to compute a few rows at a time.
    is_lazy: bool,
    /// Whether other threads have nothing to do but help.
    pub(super) is_shared: bool,
    shrinking: bool,
    /// Whether a block's rows are all computed at once, however cheap.
    is_eager: bool,
    /// Up to this many variables, a lazy working set is all of them, however well-conditioned.
    whole: usize,
    size: usize,
    cost: Cost,
    /// How many variables a round has lately moved.
    moved: f64,
    /// The largest working set that there is memory for.
    pub(super) largest: usize,
    pub(super) cache_bytes: usize,
    /// The size of the last basis, once a subproblem has needed one.
    basis: Option<usize>,
    /// Until Newton's method finds otherwise.
    pub(super) seems_convex: bool,
}

impl Strategy {
    pub(super) fn new<T: Real>(cost: Cost, settings: &Smo, memory_limit: usize) -> Self {
        let (memory, is_lazy) =
            ((memory_limit as f64 * settings.memory_share) as usize, !cost.is_high());
        // A subproblem holds a block and a Cholesky factor, and leaves the rest to the cache.
        let bytes = |size: usize| {
            size * size * size_of::<T>() + size.min(newton::LARGEST_BASIS).pow(2) * size_of::<f64>()
        };
        let (size, mut largest) =
            if is_lazy { (LAZY_SIZES.0, LAZY_WHOLE) } else { (SMALL, LARGEST_BASIS) };
        let share = if is_lazy { memory } else { memory / 4 };
        while bytes(largest) > SMALL_BYTES.max(share) {
            largest -= 128;
        }
        let cache_bytes = memory.saturating_sub(bytes(largest));
        let is_shared = !settings.is_concurrent && rayon::current_num_threads() > 1;
        Self {
            is_lazy,
            is_shared,
            whole: if is_shared { LAZY_WHOLE_SHARED } else { LAZY_WHOLE },
            shrinking: settings.shrinking,
            is_eager: false,
            size: size.min(largest),
            cost,
            moved: 0.0,
            largest,
            cache_bytes,
            basis: None,
            seems_convex: true,
        }
    }

    /// For a problem that is solved many times. If it is small, one block serves them all. Otherwise
    /// it shrinks at once on all but the first.
    pub(super) fn expect_repeats(&mut self, is_small: bool) {
        if is_small {
            (self.is_eager, self.shrinking, self.size) = (true, false, self.largest);
        } else {
            self.whole = LAZY_WHOLE_SHARED;
        }
    }

    pub(super) fn working_set_size(&self, len: usize) -> usize {
        let whole = if self.basis.is_none() { self.largest.min(self.whole) } else { self.largest };
        if self.is_lazy && len <= whole { len } else { self.size.min(len) }
    }

    /// The largest lazy working set that is a part of `len` variables.
    fn largest_part(&self, len: usize) -> usize {
        match self.cost.storage {
            // Each value of a stored matrix's block is a cache miss.
            Storage::Whole => LAZY_SIZES.0,
            Storage::Factor => LAZY_SIZES.1,
            Storage::None => {
                let members = len as f64 * self.cost.per_value / COLUMN_COST_A_MEMBER;
                (members as usize / 512 * 512).max(LAZY_SIZES.1)
            }
        }
    }

    pub(super) fn fetches_lazily(&self, size: usize) -> bool {
        self.is_lazy && !self.is_eager && size > SMALL / 2
    }

    /// The violation that a round aims for within its working set.
    pub(super) fn target(&self, len: usize, violation: f64, tolerance: f64) -> f64 {
        let size = self.working_set_size(len);
        let share = match (self.is_lazy && self.basis.is_none(), size > LAZY_SIZES.1) {
            (true, false) => 0.33,
            (true, true) => 0.25,
            (false, _) => 0.15,
        };
        match len {
            // Every variable that moves costs a whole row, however small its step, so a part of the
            // problem is not worth solving closely.
            _ if size < len => (tolerance / 2.0).max(share * violation),
            _ if len <= SMALL || self.is_eager => tolerance,
            // The whole problem comes back now and then only to see whether it can shrink.
            _ if len <= 3 * LAZY_SIZES.1 / 2 => tolerance.max(violation / 100.0),
            _ => tolerance.max(violation / 10.0),
        }
    }

    /// If the first `len` variables should begin with half of themselves: which, and the violation
    /// to reach. Many of the first moves from 0 are later undone, and there they cost less.
    pub(super) fn sample(
        &self,
        variables: &Variables,
        len: usize,
        tolerance: f64,
    ) -> Option<(Vec<bool>, f64)> {
        let is_cold = || variables.beta.iter().all(|&beta| beta == 0.0);
        (self.shrinking && self.is_lazy && len > LAZY_WHOLE && is_cold()).then(|| {
            let flags = (0..len).map(|index| sample_key(index) <= u32::MAX / 2);
            (flags.collect(), tolerance.max(SAMPLE_SHARE * variables.extremes(len).violation()))
        })
    }

    /// If it is time to shrink the first `len` variables: the band that a gradient must be clear of to
    /// be set aside, and the violation to reach before those are looked at again. `last_steps` is
    /// what the last round on these variables took.
    pub(super) fn shrink(
        &self,
        variables: &Variables,
        len: usize,
        extremes: Extremes,
        tolerance: f64,
        last_steps: Option<u64>,
    ) -> Option<(Extremes, f64)> {
        if !self.shrinking || len <= SMALL {
            return None;
        }
        let (middle, violation) = (extremes.middle(), extremes.violation());
        let reach = ACTIVE_REACH * violation;
        let band = Extremes { lowest: middle - reach, highest: middle + reach };
        let (active, share) =
            (variables.count_active(len, band), |count: usize| count as f64 / len as f64);
        // Rows already in a whole block would be computed again, which only many steps repay.
        let repays = self.working_set_size(len) < len
            || last_steps.is_none_or(|steps| steps > 2 * active as u64);
        if !repays || share(active) >= ACTIVE_SHARE {
            return None;
        }
        // The few active ones shrink and widen several times more, and each widening costs a value
        // for every variable outside. A tier spares the far ones all but the last of those.
        if len > UNTIERED && share(active) < TIER_SHARES.0 {
            let tier = variables.band_holding(len, middle, (TIER_SHARES.1 * len as f64) as usize);
            let useful = active..(ACTIVE_SHARE * len as f64) as usize;
            if useful.contains(&variables.count_active(len, tier)) {
                return Some((tier, tolerance));
            }
        }
        Some((band, tolerance.max(violation / 50.0)))
    }

    /// Choosing and packing a member costs time that threads share badly, so a working set is kept
    /// to a few times what moves.
    pub(super) fn note_moved(&mut self, moved: usize, len: usize) {
        self.moved = self.moved.midpoint(moved as f64);
        if self.is_lazy && self.basis.is_none() {
            let size = ((SIZE_OVER_MOVED * self.moved) as usize).next_multiple_of(128);
            self.size = size
                .clamp(LAZY_SIZES.0, LAZY_SIZES.2)
                .min(self.largest_part(len))
                .min(self.largest);
        }
    }

    /// How many of the worst violators are likely enough to move that threads compute their rows
    /// together beforehand.
    pub(super) fn rows_ahead(&self) -> usize {
        (0.7 * self.moved) as usize / 24 * 24
    }

    /// Less once a subproblem has stalled. More for a part of the problem, where every variable
    /// that moves costs a whole column, and for the active-set method, whose every step is costly.
    pub(super) fn patience(&self, by_newton: bool, is_whole: bool) -> Patience {
        let (for_each_row, entries_a_step) = match (by_newton, is_whole, self.basis) {
            (true, true, Some(_)) => (0.5, 512.0),
            (true, true, None) => (2.0, 64.0),
            (true, false, Some(_)) => (2.0, 8.0),
            (true, false, None) => (10.0, 8.0),
            (false, _, Some(_)) => (2.0, 4.0),
            (false, _, None) => (10.0, 4.0),
        };
        let largest_basis =
            if by_newton { newton::LARGEST_BASIS } else { self.basis.unwrap_or(LARGEST_BASIS / 2) };
        Patience { for_each_row, for_each_entry: 1.0 / entries_a_step, largest_basis }
    }

    /// An ill-conditioned problem only yields to a working set that holds all its free variables.
    pub(super) fn note_basis(&mut self, basis: usize) {
        self.basis = Some(basis);
        if 2 * basis > self.size {
            self.size = self.largest.min(2 * self.size);
        }
    }
}
