//! Dot products of 16-bit integers, which x86-64 does at twice the rate of `f32` and without rounding.
//!
//! The integers travel in the bits of a [`Real`]: two to an `f32` and four to an `f64`.

use bytemuck::{cast_slice, cast_slice_mut};
use pulp::Simd;

use super::Real;

/// Adds the products of neighbouring 16-bit integers of `a` and `b` to the 32-bit ones of `sum`.
#[inline(always)]
pub(super) fn multiply_add<S: Simd, R: bytemuck::Pod>(a: R, b: R, mut sum: R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        use std::any::TypeId;
        use std::arch::x86_64::{
            _mm256_add_epi32, _mm256_madd_epi16, _mm512_add_epi32, _mm512_madd_epi16,
        };

        use bytemuck::cast;
        if TypeId::of::<S>() == TypeId::of::<pulp::x86::V4>() {
            // SAFETY: a vector of this token exists, which proves AVX-512F and BW.
            return cast(unsafe {
                _mm512_add_epi32(cast(sum), _mm512_madd_epi16(cast(a), cast(b)))
            });
        } else if TypeId::of::<S>() == TypeId::of::<pulp::x86::V3>() {
            // SAFETY: a vector of this token exists, which proves AVX2.
            return cast(unsafe {
                _mm256_add_epi32(cast(sum), _mm256_madd_epi16(cast(a), cast(b)))
            });
        }
    }
    let (a, b) = ([a], [b]);
    let pairs = cast_slice::<_, [i16; 2]>(&a).iter().zip(cast_slice::<_, [i16; 2]>(&b));
    for (sum, (a, b)) in
        cast_slice_mut::<_, i32>(std::slice::from_mut(&mut sum)).iter_mut().zip(pairs)
    {
        *sum += i32::from(a[0]) * i32::from(b[0]) + i32::from(a[1]) * i32::from(b[1]);
    }
    sum
}

/// Each lane's 32-bit integers, summed, as a `T`.
#[inline(always)]
pub(super) fn to_real<T: Real, R: bytemuck::Pod>(mut sums: R) -> R {
    for lane in cast_slice_mut::<_, T>(std::slice::from_mut(&mut sums)) {
        let bits = lane.bits();
        *lane = T::from_f64(f64::from((bits as i32).wrapping_add((bits >> 32) as i32)));
    }
    sums
}
