//! The greater and the lesser of two numbers, for hot loops.

/// `f64::max` without its care for NaN, which costs more than the comparison.
#[inline(always)]
pub(super) fn larger(one: f64, other: f64) -> f64 {
    if other > one { other } else { one }
}

#[inline(always)]
pub(super) fn smaller(one: f64, other: f64) -> f64 {
    if other < one { other } else { one }
}
