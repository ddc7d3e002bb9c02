//! A share of a split's training rows.

use mercer_data::Folds;
use mercer_linalg::sort;

/// `share` of the rising `rows` of each class, rounded up, and rising. With the same seed, a larger
/// share holds the rows of a smaller one.
pub(super) fn sample(
    rows: &[usize],
    share: f64,
    seed: u64,
    class_of: impl Fn(usize) -> u32 + Copy,
) -> Vec<usize> {
    if share == 1.0 {
        return rows.to_vec();
    }
    let shuffled = Folds { count: 1, seed }.split(rows.to_vec(), class_of).concat();
    let classes = shuffled.chunk_by(|&a, &b| class_of(a) == class_of(b));
    let taken = classes.map(|class| &class[..(share * class.len() as f64).ceil() as usize]);
    let mut rows: Vec<usize> = taken.flatten().copied().collect();
    sort::indices(&mut rows);
    rows
}
