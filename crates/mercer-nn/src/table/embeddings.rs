//! The first layer's table, as a function of its parameters P and a learnt scale s for each basis.
//!
//! A slot's embedding is s·Pₖ. For a number's pieces it is s·ΣPⱼ, summed from the middle knot out
//! to knot k, so that what one row teaches holds for all the values beyond it.

use std::cmp::Ordering;
use std::ops::Range;

use mercer_linalg::simd::vectorized;

use super::layers::{Units, WIDTH, add_scaled, dot};
use super::{Basis, MainEffects};

/// The slots of one basis.
pub(super) struct Block {
    pub(super) slots: Range<usize>,
    /// The relative size of its random first parameters.
    pub(super) spread: f64,
    /// Its scale at the start. Under Adam, that is also how fast it learns.
    gain: f32,
    pub(super) is_cumulative: bool,
}

impl Block {
    pub(super) fn all_of(start: &MainEffects) -> Vec<Self> {
        let block = |(at, (basis, slots)): (usize, (&Basis, Range<usize>))| {
            let (gain, spread) = match basis {
                Basis::Linear { .. } => (1.0, 1.0),
                Basis::Pieces(_) => (8.0 / (slots.len() as f64).sqrt(), 0.1),
                Basis::Levels(_) if start.is_recurring(at) => (0.5, 0.3),
                Basis::Levels(_) => (1.2, 0.3),
                Basis::Terms { .. } => (3.0, 0.3),
            };
            let gain = (gain * start.relevance(at)) as f32;
            Self { slots, spread, gain, is_cumulative: matches!(basis, Basis::Pieces(_)) }
        };
        start.encoding.ranges().enumerate().map(block).collect()
    }

    /// Adds `direction` times each slot's coefficient to its embedding.
    pub(super) fn add(&self, coefficients: &[f64], direction: &Units, parameters: &mut [Units]) {
        let middle = self.middle() - self.slots.start;
        for (k, slot) in self.slots.clone().enumerate() {
            let inner = match k.cmp(&middle) {
                Ordering::Greater if self.is_cumulative => coefficients[k - 1],
                Ordering::Less if self.is_cumulative && k + 1 < middle => coefficients[k + 1],
                _ => 0.0,
            };
            let factor = (coefficients[k] - inner) as f32 / self.gain;
            add_scaled(&mut parameters[slot], factor, direction);
        }
    }

    fn middle(&self) -> usize {
        self.slots.start + self.slots.len() / 2
    }

    /// Writes the embeddings of its `active` slots. A cumulative block's are all active.
    pub(super) fn embed(
        &self,
        scale: f32,
        parameters: &[Units],
        active: &[usize],
        table: &mut [Units],
    ) {
        let factor = self.gain * scale;
        vectorized(
            #[inline(always)]
            || {
                let (below, above) = self.halves(active);
                let mut sum = [0.0; WIDTH];
                for &slot in above {
                    if !self.is_cumulative {
                        sum = [0.0; WIDTH];
                    }
                    add_scaled(&mut sum, factor, &parameters[slot]);
                    table[slot] = sum;
                }
                sum = [0.0; WIDTH];
                for &slot in below.iter().rev() {
                    add_scaled(&mut sum, factor, &parameters[slot]);
                    table[slot] = sum;
                }
            },
        );
    }

    /// The adjoint of [`embed`](Self::embed). It moves the gradient out `of_table`, writes that of
    /// the `active` parameters, and returns that of the scale.
    pub(super) fn pull_back(
        &self,
        scale: f32,
        parameters: &[Units],
        active: &[usize],
        of_table: &mut [Units],
        of_active: &mut [Units],
    ) -> f32 {
        vectorized(
            #[inline(always)]
            || {
                let below = self.halves(active).0.len();
                let (mut sum, mut of_scale) = ([0.0; WIDTH], [0.0; WIDTH]);
                for step in 0..active.len() {
                    // From each end inwards.
                    let at = if step < below { step } else { active.len() - 1 + below - step };
                    if step == below || !self.is_cumulative {
                        sum = [0.0; WIDTH];
                    }
                    let (slot, parameters) = (active[at], &parameters[active[at]]);
                    add_scaled(&mut sum, self.gain, &of_table[slot]);
                    of_table[slot] = [0.0; WIDTH];
                    for unit in 0..WIDTH {
                        of_scale[unit] += sum[unit] * parameters[unit];
                    }
                    of_active[at] = [0.0; WIDTH];
                    add_scaled(&mut of_active[at], scale, &sum);
                }
                dot(&of_scale, &[1.0; WIDTH])
            },
        )
    }

    /// The slots that are summed downwards, and the rest.
    #[inline(always)]
    fn halves<'a>(&self, active: &'a [usize]) -> (&'a [usize], &'a [usize]) {
        active.split_at(if self.is_cumulative { self.middle() - self.slots.start } else { 0 })
    }
}
