//! Scalar functions with no branch or call in them, so that a plain loop over them is vectorised.

use std::f64::consts::{LN_2, LOG2_E};
use std::ops::{Div, MulAssign, Neg};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Real;

/// A precision that a network computes in: `f32` for speed, or `f64` for checking.
pub trait Float:
    Real + Div<Output = Self> + Neg<Output = Self> + MulAssign + Serialize + DeserializeOwned + Unpin
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;

    /// 2ⁿ and eʳ − 1, where x = n ln 2 + r. x counts as at most 60 from 0, or 600 in `f64`.
    #[doc(hidden)]
    fn split_exp(self) -> (Self, Self);

    /// eˣ for x ≤ 0. It is 0 well before it would be subnormal, which is slow.
    #[inline(always)]
    fn exp_nonpositive(self) -> Self {
        let (scale, rest) = self.split_exp();
        let least = Self::from_f64(if size_of::<Self>() == 4 { -60.0 } else { -600.0 });
        if self < least { Self::ZERO } else { scale * rest + scale }
    }

    /// 1/(1 + e⁻ˣ).
    #[inline(always)]
    fn sigmoid(self) -> Self {
        let (scale, rest) = (-self).split_exp();
        Self::ONE / (Self::ONE + (scale * rest + scale))
    }

    /// (e²ˣ − 1)/(e²ˣ + 1), with no cancellation near 0.
    #[inline(always)]
    fn tanh(self) -> Self {
        let (scale, rest) = (self + self).split_exp();
        let growth = scale * rest + (scale - Self::ONE);
        growth / (growth + Self::from_f64(2.0))
    }
}

macro_rules! float {
    ($type:ty, range $range:literal, degree $degree:literal) => {
        impl Float for $type {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;

            #[inline(always)]
            fn split_exp(self) -> (Self, Self) {
                // Few bits, so that n times it is exact.
                const HIGH: f64 = 0.693359375;
                const REST_OF_LN_2: f64 = 2.3190468138462996e-17;
                // Adding this rounds to a whole number, and leaves that in the low bits.
                const ROUNDER: $type = 1.5 * (1_u64 << <$type>::FRACTION_BITS) as $type;
                // Comparisons, since `clamp` would lose a NaN.
                let x = if self < -$range { -$range } else { self };
                let x = if x > $range { $range } else { x };
                let rounded = x * LOG2_E as $type + ROUNDER;
                let n = rounded - ROUNDER;
                let r = (x - n * HIGH as $type) - n * (LN_2 - HIGH + REST_OF_LN_2) as $type;
                const TAYLOR: [$type; $degree] = {
                    let (mut terms, mut power) = ([1.0; $degree], 1);
                    while power < $degree {
                        terms[power] = terms[power - 1] / (power + 1) as $type;
                        power += 1;
                    }
                    terms
                };
                let mut sum = TAYLOR[$degree - 1];
                for power in (0..$degree - 1).rev() {
                    sum = sum * r + TAYLOR[power];
                }
                let exponent = rounded.to_bits() << Self::FRACTION_BITS;
                (Self::from_bits(exponent.wrapping_add(Self::ONE.to_bits())), sum * r)
            }
        }
    };
}
float!(f32, range 60.0, degree 7);
float!(f64, range 600.0, degree 13);

#[cfg(test)]
mod tests {
    use super::*;

    fn check<T: Float>() {
        let large = (-5000..=5000).map(|step| f64::from(step) * 0.0117);
        for x in large.chain([1e-20, -1e-5]).map(T::from_f64) {
            let (wide, below): (f64, T) = (x.into(), T::from_f64(-x.into().abs()));
            for (found, exact) in [
                (below.exp_nonpositive(), below.into().exp()),
                (x.sigmoid(), 1.0 / (1.0 + (-wide).exp())),
                (Float::tanh(x), wide.tanh()),
            ] {
                assert!((found.into() - exact).abs() <= 8.0 * T::ROUNDOFF * exact.abs(), "{x:?}");
            }
        }
        let all = |x: T| [x.exp_nonpositive(), (-x).sigmoid(), Float::tanh(x)];
        assert_eq!(all(T::from_f64(-1e4)), [T::ZERO, T::ONE, -T::ONE]);
        assert!(all(T::from_f64(f64::NAN)).iter().all(|&y| y.into().is_nan()));
    }

    #[test]
    fn functions_are_within_eight_roundings_and_keep_a_nan() {
        check::<f32>();
        check::<f64>();
    }
}
