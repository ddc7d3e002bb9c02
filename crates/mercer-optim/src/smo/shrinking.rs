//! Shrinking: setting aside the variables that lie at a bound, with a gradient clear of a band about
//! the middle. The others are *active*.

use mercer_linalg::simd::vectorized;

use super::variables::{Extremes, Variables};

#[inline(always)]
fn is_active((above, below): (f64, f64), band: Extremes) -> bool {
    (above <= band.highest) | (below >= band.lowest)
}

impl Variables {
    pub(super) fn count_active(&self, len: usize, band: Extremes) -> usize {
        vectorized(
            #[inline(always)]
            || {
                let mut active = 0;
                for derivatives in self.derivatives(len) {
                    active += usize::from(is_active(derivatives, band));
                }
                active
            },
        )
    }

    /// The narrowest band about `middle` that leaves about `count` of the first `len` active.
    pub(super) fn band_holding(&self, len: usize, middle: f64, count: usize) -> Extremes {
        let distance = |(above, below): (f64, f64)| (above - middle).min(middle - below);
        let mut distances: Vec<f64> = self.derivatives(len).map(distance).collect();
        let reach = *distances.select_nth_unstable_by(count, f64::total_cmp).1;
        Extremes { lowest: middle - reach, highest: middle + reach }
    }

    /// Which of the first `len` are active.
    pub(super) fn active(&self, len: usize, band: Extremes) -> Vec<bool> {
        self.derivatives(len).map(|derivatives| is_active(derivatives, band)).collect()
    }

    /// Moves those that are flagged to the front. Returns their number, and the swaps.
    pub(super) fn bring_forward(&mut self, flags: &[bool]) -> (usize, Vec<(usize, usize)>) {
        let active = flags.iter().filter(|&&is_active| is_active).count();
        let inactive_in_front = (0..active).filter(|&index| !flags[index]);
        let swaps: Vec<_> =
            inactive_in_front.zip((active..flags.len()).filter(|&index| flags[index])).collect();
        for &(a, b) in &swaps {
            self.original.swap(a, b);
            self.point.swap(a, b);
            self.bounds.swap(a, b);
            let Self { linear, beta, gradient, above, below, error, unit_error, .. } = self;
            for column in [linear, beta, gradient, above, below, error, unit_error] {
                column.swap(a, b);
            }
        }
        (active, swaps)
    }

    /// Those of the first `len` that have moved, and by how much. `before` is in the problem's order.
    pub(super) fn changes_since(&self, before: &[f64], len: usize) -> (Vec<usize>, Vec<f64>) {
        let change =
            |index: usize| (index, self.beta[index] - before[self.original[index] as usize]);
        (0..len).map(change).filter(|&(_, change)| change != 0.0).unzip()
    }
}
