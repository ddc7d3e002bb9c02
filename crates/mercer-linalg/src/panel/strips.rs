//! A sparse combination of the rows of a dense table: Σ coefficientₖ · table\[rowₖ\].

use crate::Real;
use crate::simd::{InstructionSet, MAX_LANES, Simd, Task, Vector};

/// Overwrites `out`, which is whole registers and as wide as the table.
///
/// # Safety
///
/// Each of `rows` must be a row of `table`.
#[inline(always)]
pub(super) unsafe fn combine<S: Simd, T: Real>(
    simd: S,
    table: &[T],
    terms: (&[u32], &[T]),
    out: &mut [T],
) {
    // SAFETY: the caller vouches for the rows.
    unsafe {
        let done = combine_by::<S, T, 8>(simd, table, terms, out, 0);
        let done = combine_by::<S, T, 4>(simd, table, terms, out, done);
        let done = combine_by::<S, T, 2>(simd, table, terms, out, done);
        combine_by::<S, T, 1>(simd, table, terms, out, done);
    }
}

/// Goes on from lane `start` while `N` registers fit, and returns the lane reached.
#[inline(always)]
unsafe fn combine_by<S: Simd, T: Real, const N: usize>(
    simd: S,
    table: &[T],
    (rows, coefficients): (&[u32], &[T]),
    out: &mut [T],
    mut start: usize,
) -> usize {
    let lanes = out.len();
    while start + Vector::<S, T, N>::LANES <= lanes {
        let mut sum = Vector::<S, T, N>::splat(simd, T::default());
        for (&row, &coefficient) in rows.iter().zip(coefficients) {
            debug_assert!((row as usize + 1) * lanes <= table.len());
            // SAFETY: the row is in the table, and the loop's condition keeps the read in the row.
            let strip =
                unsafe { Vector::read(simd, table.as_ptr().add(row as usize * lanes + start)) };
            sum = Vector::splat(simd, coefficient).mul_add(strip, sum);
        }
        sum.store(&mut out[start..]);
        start += Vector::<S, T, N>::LANES;
    }
    start
}

/// For each (output, rows, coefficients): `sums[output]` += Σ coefficientₖ · `table[rowₖ]`.
///
/// Rows of `table` and `sums` are `lanes` long, a multiple of [`MAX_LANES`].
pub fn add_combinations<'a, T: Real>(
    table: &[T],
    lanes: usize,
    combinations: impl Iterator<Item = (usize, &'a [u32], &'a [T])>,
    sums: &mut [f64],
) {
    InstructionSet::current().run(Combinations { table, lanes, combinations, sums });
}

pub(super) struct Combinations<'a, T, I> {
    pub(super) table: &'a [T],
    pub(super) lanes: usize,
    pub(super) combinations: I,
    pub(super) sums: &'a mut [f64],
}

impl<'a, T: Real, I: Iterator<Item = (usize, &'a [u32], &'a [T])>> Task for Combinations<'_, T, I> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { table, lanes, combinations, sums } = self;
        assert!(lanes.is_multiple_of(MAX_LANES));
        let table_rows = table.len() / lanes;
        let mut combined = vec![T::default(); lanes];
        for (output, rows, coefficients) in combinations {
            assert!(rows.iter().all(|&row| (row as usize) < table_rows));
            // SAFETY: the rows have just been checked.
            unsafe { combine(simd, table, (rows, coefficients), &mut combined) };
            let sums = &mut sums[output.saturating_mul(lanes)..][..lanes];
            for (sum, &value) in sums.iter_mut().zip(&combined) {
                *sum += value.into();
            }
        }
    }
}
