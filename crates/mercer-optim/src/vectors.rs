//! Arithmetic on whole vectors, with the current instruction set.

use mercer_linalg::simd::{self, vectorized};

/// An entry of a gradient that cancels to this share of its terms counts as 0.
pub(crate) const CANCELLED: f64 = 4e-15;

pub(crate) fn dot(x: &[f64], z: &[f64]) -> f64 {
    vectorized(
        #[inline(always)]
        || simd::dot(x, z),
    )
}

/// xᵢ ← `formula`(xᵢ, zᵢ).
#[inline(always)]
pub(crate) fn update(x: &mut [f64], z: &[f64], formula: impl Fn(f64, f64) -> f64) {
    vectorized(
        #[inline(always)]
        move || x.iter_mut().zip(z).for_each(|(x, &z)| *x = formula(*x, z)),
    );
}

/// x ← x + `factor`·z.
pub(crate) fn add_scaled(x: &mut [f64], factor: f64, z: &[f64]) {
    update(x, z, move |x, z| x + factor * z);
}

/// xᵀMx, for a `matrix` M.
pub(crate) fn quadratic_form(matrix: &[f64], x: &[f64]) -> f64 {
    matrix.chunks_exact(x.len()).zip(x).map(|(row, entry)| entry * dot(row, x)).sum()
}

/// ‖x‖∞, or NaN if an entry is.
pub(crate) fn largest(x: &[f64]) -> f64 {
    vectorized(
        #[inline(always)]
        || largest_of(x.iter().copied()),
    )
}

/// The same for values that are made as they are needed.
#[inline(always)]
pub(crate) fn largest_of(values: impl Iterator<Item = f64>) -> f64 {
    // Magnitudes order as their bits do, with NaN above them all, and signed integers vectorise.
    f64::from_bits(values.fold(0, |most: i64, value| most.max(value.abs().to_bits() as i64)) as u64)
}

/// The first place whose bounds have no finite number between them.
pub(crate) fn first_crossed(lower: &[f64], upper: &[f64]) -> Option<usize> {
    let is_sound =
        |(&lower, &upper)| lower <= upper && lower < f64::INFINITY && upper > f64::NEG_INFINITY;
    lower.iter().zip(upper).position(|bounds| !is_sound(bounds))
}

/// `f64::max` without its care for NaN, which costs a hot loop more than the comparison.
#[inline(always)]
pub(crate) fn larger(one: f64, other: f64) -> f64 {
    if other > one { other } else { one }
}

#[inline(always)]
pub(crate) fn smaller(one: f64, other: f64) -> f64 {
    if other < one { other } else { one }
}
