//! Finding rows that are equal, which the solver can then treat as one.

use foldhash::{HashMap, HashMapExt};
use mercer_linalg::{MatrixView, Row};
use rayon::prelude::*;

/// For each row, the first that equals it. A duplicate is missed if its hash collides, which costs
/// only time.
pub(crate) fn first_equal_rows(x: MatrixView<'_>) -> Vec<u32> {
    let rows = (0..x.rows()).into_par_iter().with_min_len(1024);
    let hashes: Vec<u64> = rows.map(|row| hash(x.row(row))).collect();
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
    let mut sum = 0u64;
    row.for_each(|column, value| {
        let key = (column as u64 + 1).wrapping_mul(ODD);
        let product = u128::from(value.to_bits()) * u128::from(key ^ (key >> 29));
        sum = sum.wrapping_add(product as u64 ^ (product >> 64) as u64);
    });
    sum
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
