//! Small loops that several parts share.

/// `f64::max` without its care for NaN, which costs more than the comparison.
#[inline(always)]
pub(super) fn larger(one: f64, other: f64) -> f64 {
    if other > one { other } else { one }
}

#[inline(always)]
pub(super) fn smaller(one: f64, other: f64) -> f64 {
    if other < one { other } else { one }
}

/// The largest absolute value.
#[inline(always)]
pub(super) fn largest(values: impl Iterator<Item = f64>) -> f64 {
    // Such numbers are ordered as their bits are, and a maximum of integers can be vectorised.
    f64::from_bits(values.fold(0, |most: i64, value| most.max(value.abs().to_bits() as i64)) as u64)
}

pub(super) fn add_scaled(values: &mut [f64], length: f64, change: &[f64]) {
    values.iter_mut().zip(change).for_each(|(value, change)| *value += length * change);
}
