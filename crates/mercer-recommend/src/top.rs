//! The items whose vectors have the largest inner product with a query.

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
    let product = |row: &[f32]| row.iter().zip(query).map(|(x, z)| x * z).sum();
    let mut scored: Vec<_> = (0..)
        .zip(vectors.chunks_exact(query.len().max(1)))
        .filter(|(item, _)| excluded.binary_search(item).is_err())
        .map(|(item, row)| Scored { item, score: product(row) })
        .collect();
    scored.sort_by(|a, b| b.score.total_cmp(&a.score));
    scored.truncate(count);
    scored
}
