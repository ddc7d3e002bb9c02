//! Keeping ‖β‖₁ as well as Σβ, as the ν formulations do.
//!
//! The variables above 0 then keep their own sum, and so do those below: a step stays within one
//! *side*. Each side's gradients meet at a level of their own, and ε, the multiplier of ‖β‖₁, is half
//! the distance between the levels. With that ε the two sides look like one problem, so selection,
//! shrinking and verification need not know of them.

use mercer_linalg::simd::vectorized;

use super::variables::{Extremes, Variables};

const LANES: usize = 4;

impl Variables {
    /// Where ‖β‖₁ is kept, sets ε to what makes the violation among the first `len` least.
    pub(super) fn balance_sides(&mut self, len: usize) {
        if !self.keeps_l1_norm {
            return;
        }
        vectorized(
            #[inline(always)]
            || {
                let [negative, positive] = self.side_extremes(len);
                let epsilon = (negative.middle() - positive.middle()) / 2.0;
                self.l1_weight = epsilon;
                let gradients = self.above[..len].iter_mut().zip(&mut self.below[..len]);
                for ((above, below), &beta) in gradients.zip(&self.beta[..len]) {
                    let up = if beta >= 0.0 { epsilon } else { -epsilon };
                    let down = if beta > 0.0 { epsilon } else { -epsilon };
                    *above = if *above == f64::INFINITY { *above } else { up };
                    *below = if *below == f64::NEG_INFINITY { *below } else { down };
                }
            },
        );
    }

    /// The extremes of the gradient itself, below 0 and above it. A variable at 0 may join either.
    #[inline(always)]
    fn side_extremes(&self, len: usize) -> [Extremes; 2] {
        let (mut lowest, mut highest) =
            ([[f64::INFINITY; LANES]; 2], [[f64::NEG_INFINITY; LANES]; 2]);
        let mut note = |lane: usize, [beta, gradient, above, below]: [f64; 4]| {
            for (side, is_positive) in [false, true].into_iter().enumerate() {
                let (lowest, highest) = (&mut lowest[side][lane], &mut highest[side][lane]);
                let rises = ((beta >= 0.0) == is_positive) & (above < f64::INFINITY);
                let falls = ((beta > 0.0) == is_positive) & (below > f64::NEG_INFINITY);
                *lowest = if rises & (gradient < *lowest) { gradient } else { *lowest };
                *highest = if falls & (gradient > *highest) { gradient } else { *highest };
            }
        };
        let columns = [&self.beta, &self.gradient, &self.above, &self.below];
        let [beta, gradient, above, below] = columns.map(|all| all[..len].as_chunks::<LANES>().0);
        for (((beta, gradient), above), below) in beta.iter().zip(gradient).zip(above).zip(below) {
            for lane in 0..LANES {
                note(lane, [beta[lane], gradient[lane], above[lane], below[lane]]);
            }
        }
        (len - len % LANES..len).for_each(|index| note(0, columns.map(|all| all[index])));
        [0, 1].map(|side| Extremes {
            lowest: lowest[side].into_iter().fold(f64::INFINITY, f64::min),
            highest: highest[side].into_iter().fold(f64::NEG_INFINITY, f64::max),
        })
    }

    /// Whether a rise of one variable and a fall of another keep every sum.
    pub(super) fn may_pair(&self, rising: usize, falling: usize) -> bool {
        !self.keeps_l1_norm || (self.beta[rising] >= 0.0) == (self.beta[falling] > 0.0)
    }
}
