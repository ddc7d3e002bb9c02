//! Finding rows that are equal, which the solver can then treat as one.

use foldhash::{HashMap, HashMapExt};
use mercer_linalg::simd::vectorized;
use mercer_linalg::threads::{job_size, par_flat_map};
use mercer_linalg::{MatrixView, Row};

/// For each row, the first that equals it. A duplicate is missed if its hash collides, which costs
/// only time.
pub(crate) fn first_equal_rows(x: MatrixView<'_>) -> Vec<u32> {
    let step = job_size(x.rows(), x.stored() / x.rows().max(1) + 1);
    let hashes = |start: usize| (start..x.rows().min(start + step)).map(|row| hash(x.row(row)));
    let hashes = par_flat_map((0..x.rows()).step_by(step), |start| hashes(start).collect());
    let mut firsts = HashMap::with_capacity(x.rows());
    let first = |(row, hash): (u32, u64)| {
        let first = *firsts.entry(hash).or_insert(row);
        let differences =
            || x.row(first as usize).sum_with(x.row(row as usize), |a, b| f64::from(a != b));
        if first != row && differences() == 0.0 { first } else { row }
    };
    (0..).zip(hashes).map(first).collect()
}

/// A sum over the non-zeros, so that no term waits for another.
fn hash(row: Row<'_>) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    vectorized(
        #[inline(always)]
        || {
            let mut sum = 0u64;
            row.for_each(|column, value| {
                let (key, bits) = ((column as u64 + 1).wrapping_mul(ODD), value.to_bits());
                let product = (bits ^ (bits >> 32)).wrapping_mul((key ^ (key >> 29)) | 1);
                sum = sum.wrapping_add(product ^ (product >> 31));
            });
            sum
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rows_that_are_equal_count_as_duplicates() {
        let x = [[1.0, 0.0], [0.0, 1.0], [1.0, 1e-200], [0.0, 1.0], [1.0, 0.0], [1.0, 0.0]];
        assert_eq!(first_equal_rows((&x).into()), [0, 1, 2, 1, 0, 0]);
    }
}
