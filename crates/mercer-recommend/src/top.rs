//! Maximum inner product search, for the top k items. The search is exact: it
//! reads every vector once, and nearly all of them fail one comparison with the worst so far kept.

use mercer_linalg::InstructionSet;
use mercer_linalg::simd::{Simd, Task, Vector};
use mercer_linalg::threads::par_map;

/// The numbers that one thread scans at a time, about 4 MB.
const BLOCK: usize = 1 << 20;

/// An item's index, and how well it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scored {
    /// The index of the item.
    pub item: u32,
    /// Higher is better.
    pub score: f32,
}

/// The `count` items with the largest inner product with `query`, the best first, and the lower
/// index first among equals. `vectors` holds one row for each item, as long as `query`. The items in
/// `excluded`, which is in rising order, are passed over.
pub fn top_items(query: &[f32], vectors: &[f32], count: usize, excluded: &[u32]) -> Vec<Scored> {
    if query.is_empty() || count == 0 {
        return Vec::new();
    }
    let rows = BLOCK.div_ceil(query.len());
    let blocks = vectors.chunks(rows * query.len()).enumerate();
    let scan = |(block, vectors)| {
        let first = (block * rows) as u32;
        InstructionSet::current().run(Scan { query, vectors, first, count, excluded })
    };
    best(par_map(blocks, scan).concat(), count)
}

/// The `count` best, in order.
pub(crate) fn best(mut scored: Vec<Scored>, count: usize) -> Vec<Scored> {
    let order = |a: &Scored, b: &Scored| b.score.total_cmp(&a.score).then(a.item.cmp(&b.item));
    if count < scored.len() {
        scored.select_nth_unstable_by(count, order);
        scored.truncate(count);
    }
    scored.sort_unstable_by(order);
    scored
}

/// Finds some items among which are the `count` best of a block.
struct Scan<'a> {
    query: &'a [f32],
    vectors: &'a [f32],
    /// The index of the block's first item.
    first: u32,
    count: usize,
    excluded: &'a [u32],
}

impl Task for Scan<'_> {
    type Output = Vec<Scored>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<Scored> {
        let (mut kept, mut bar) = (Vec::new(), f32::NEG_INFINITY);
        for (item, row) in (self.first..).zip(self.vectors.chunks_exact(self.query.len())) {
            let score = dot(simd, self.query, row);
            if score > bar && self.excluded.binary_search(&item).is_err() {
                kept.push(Scored { item, score });
                if kept.len() / 2 >= self.count {
                    kept = best(kept, self.count);
                    bar = kept[self.count - 1].score;
                }
            }
        }
        kept
    }
}

#[inline(always)]
fn dot<S: Simd>(simd: S, x: &[f32], z: &[f32]) -> f32 {
    let lanes = Vector::<S, f32, 2>::LANES;
    let (xs, zs) = (x.chunks_exact(lanes), z.chunks_exact(lanes));
    let mut rest = 0.0;
    for (x, z) in xs.remainder().iter().zip(zs.remainder()) {
        rest += x * z;
    }
    let mut sums = Vector::<S, f32, 2>::splat(simd, 0.0);
    for (x, z) in xs.zip(zs) {
        sums = Vector::load(simd, x).mul_add(Vector::load(simd, z), sums);
    }
    sums.sum() + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Small whole numbers, whose products are exact and often equal.
    fn numbers(count: usize) -> Vec<f32> {
        (0..count as u64).map(|at| ((at * at + 3 * at) % 1009 % 7) as f32 - 3.0).collect()
    }

    fn naive(query: &[f32], vectors: &[f32], count: usize, excluded: &[u32]) -> Vec<Scored> {
        let product = |row: &[f32]| row.iter().zip(query).fold(0.0, |sum, (x, z)| sum + x * z);
        let mut scored: Vec<_> = (0..)
            .zip(vectors.chunks(query.len()))
            .filter(|(item, _)| !excluded.contains(item))
            .map(|(item, row)| Scored { item, score: product(row) })
            .collect();
        scored.sort_by(|a, b| b.score.total_cmp(&a.score));
        scored.into_iter().take(count).collect()
    }

    #[test]
    fn every_instruction_set_finds_what_sorting_does() {
        for set in InstructionSet::available() {
            for (width, count) in [(1, 5), (7, 1), (64, 20), (129, 200), (40, usize::MAX)] {
                let (query, vectors) = (&numbers(width + 3)[3..], &numbers(width * 500));
                let excluded = &[0, 17, 18, 499];
                let found = set.run(Scan { query, vectors, first: 0, count, excluded });
                assert_eq!(best(found, count), naive(query, vectors, count, excluded), "{set}");
            }
        }
    }

    #[test]
    fn blocks_are_merged_with_their_own_indices() {
        let (query, mut vectors) = (numbers(50), numbers(50 * 45_000));
        for item in [21_000, 44_998, 44_999] {
            vectors[50 * item..][..50].copy_from_slice(&query);
        }
        let expected = naive(&query, &vectors, 9, &[44_998]);
        assert_eq!(top_items(&query, &vectors, 9, &[44_998]), expected);
        assert_eq!(top_items(&query, &vectors, 0, &[]), []);
    }
}
