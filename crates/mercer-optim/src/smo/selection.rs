//! Choosing the working set: the worst violators on each side, and the last set's free variables.

use mercer_linalg::simd::vectorized;

use super::variables::{Extremes, Variables};

/// Variables tested together before any is looked at alone.
const BATCH: usize = 16;

/// The variables with the least keys, least first.
type Ranking = Vec<(f64, usize)>;

/// The worst violators among the first `len` variables.
pub(super) struct Violators {
    rising: Ranking,
    falling: Ranking,
    len: usize,
    size: usize,
}

impl Violators {
    /// Ranks enough of them for a working set of `size`, on two threads if `is_shared`.
    pub(super) fn take(variables: &Variables, len: usize, size: usize, is_shared: bool) -> Self {
        let count = if size == len { 1 } else { size / 2 };
        let gradient = &variables.gradient[..len];
        let rank = |side: &[f64], sign| {
            vectorized(
                #[inline(always)]
                || least(gradient, side, sign, count),
            )
        };
        let (rising, falling) = (|| rank(&variables.above, 1.0), || rank(&variables.below, -1.0));
        let (rising, mut falling) =
            if is_shared { rayon::join(rising, falling) } else { (rising(), falling()) };
        // Where two sides tie, each could fill one ranking, and leave no pair that may move.
        if let (Some(&(_, first)), Some(&(_, partner))) = (rising.first(), falling.first())
            && size < len
            && !variables.may_pair(first, partner)
        {
            let keys = variables.derivatives(len).map(|(_, below)| -below).zip(0..);
            let partners = keys.filter(|&(_, index)| variables.may_pair(first, index));
            falling.splice(1..1, partners.min_by(|a, b| a.0.total_cmp(&b.0)));
        }
        Self { rising, falling, len, size }
    }

    pub(super) fn extremes(&self) -> Extremes {
        let best = |ranking: &Ranking| ranking.first().map_or(f64::INFINITY, |&(key, _)| key);
        Extremes { lowest: best(&self.rising), highest: -best(&self.falling) }
    }

    /// The members, the newest first. Keeping free ones from `previous` stops two sets
    /// from undoing each other's work.
    pub(super) fn working_set(
        &self,
        variables: &Variables,
        previous: &[usize],
        is_member: &mut [bool],
    ) -> Vec<usize> {
        if self.size == self.len {
            return (0..self.len).collect();
        }
        let free = previous.iter().copied().filter(|&index| variables.is_free(index));
        let kept: Vec<usize> = free.take(self.size / 2).collect();
        kept.iter().for_each(|&index| is_member[index] = true);
        let ranks = 0..self.rising.len().max(self.falling.len());
        let alternating =
            ranks.flat_map(|rank| [self.rising.get(rank), self.falling.get(rank)]).flatten();
        let newcomers = alternating
            .map(|&(_, index)| index)
            .filter(|&index| !std::mem::replace(&mut is_member[index], true));
        let mut members: Vec<usize> = newcomers.take(self.size - kept.len()).collect();
        members.extend(kept);
        members.iter().for_each(|&index| is_member[index] = false);
        members
    }
}

/// The `count` least finite values of sign·(gradient + side), in one pass under a falling threshold.
#[inline(always)]
fn least(gradient: &[f64], side: &[f64], sign: f64, count: usize) -> Ranking {
    let mut found = Ranking::with_capacity(2 * count + BATCH);
    let mut threshold = f64::INFINITY;
    for (number, (gradient, side)) in gradient.chunks(BATCH).zip(side.chunks(BATCH)).enumerate() {
        let mut passed = 0u32;
        if let (Ok(gradient), Ok(side)) =
            (<&[f64; BATCH]>::try_from(gradient), <&[f64; BATCH]>::try_from(side))
        {
            for lane in 0..BATCH {
                passed |= u32::from(sign * (gradient[lane] + side[lane]) < threshold) << lane;
            }
        } else {
            for lane in 0..gradient.len() {
                passed |= u32::from(sign * (gradient[lane] + side[lane]) < threshold) << lane;
            }
        }
        while passed != 0 {
            let lane = passed.trailing_zeros() as usize;
            found.push((sign * (gradient[lane] + side[lane]), number * BATCH + lane));
            passed &= passed - 1;
        }
        if found.len() >= 2 * count {
            threshold = found.select_nth_unstable_by(count - 1, |a, b| a.0.total_cmp(&b.0)).1.0;
            found.truncate(count);
        }
    }
    found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    found.truncate(count);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ranking_is_the_start_of_a_full_sort() {
        let gradient: Vec<f64> = (0..1003).map(|index| f64::from(index * 389 % 1009)).collect();
        let side: Vec<f64> =
            (0..1003).map(|index| if index % 3 == 0 { f64::NEG_INFINITY } else { 0.0 }).collect();
        let finite = (0..1003).filter(|index| index % 3 != 0);
        let mut sorted: Ranking = finite.map(|index| (-gradient[index], index)).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert_eq!(least(&gradient, &side, -1.0, 40), sorted[..40]);
    }
}
