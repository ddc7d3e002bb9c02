//! Dot products of small integers, which need no rounding. x86-64 does those of 16 bits at twice
//! the rate of `f32`, and with VNNI those of 8 bits at four times.
//!
//! The integers travel in the bits of a [`Real`], and so do their 32-bit sums.

use std::slice::from_mut;

use bytemuck::{cast_slice, cast_slice_mut};
use pulp::Simd;

use super::{Real, Vector};

impl<S: Simd, T: Real, const N: usize> Vector<S, T, N> {
    /// `mul_add` on 16-bit integers, into 32-bit sums.
    #[inline(always)]
    pub(crate) fn mul_add_integers(mut self, factor: Self, sums: Self) -> Self {
        for index in 0..N {
            let (a, b) = (self.registers[index], factor.registers[index]);
            self.registers[index] = multiply_add::<S, _>(a, b, sums.registers[index]);
        }
        self
    }

    /// The same on bytes, unsigned in `self` and signed in `factor`.
    ///
    /// # Safety
    ///
    /// If `S` is AVX-512, the processor must have VNNI.
    #[inline(always)]
    pub(crate) unsafe fn mul_add_bytes(mut self, factor: Self, sums: Self) -> Self {
        for index in 0..N {
            let [a, b, sum] =
                [self.registers[index], factor.registers[index], sums.registers[index]];
            // SAFETY: the caller vouches for the processor.
            self.registers[index] = unsafe { multiply_add_bytes::<S, _>(a, b, sum) };
        }
        self
    }

    /// Those sums as numbers.
    #[inline(always)]
    pub(crate) fn integers_to_real(mut self) -> Self {
        for index in 0..N {
            self.registers[index] = to_real::<T, _>(self.registers[index]);
        }
        self
    }
}

/// Adds the products of neighbouring 16-bit integers of `a` and `b` to the 32-bit ones of `sum`.
#[inline(always)]
fn multiply_add<S: Simd, R: bytemuck::Pod>(a: R, b: R, mut sum: R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        use std::any::TypeId;
        use std::arch::x86_64::*;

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
    for (sum, (a, b)) in cast_slice_mut::<_, i32>(from_mut(&mut sum)).iter_mut().zip(pairs) {
        *sum += i32::from(a[0]) * i32::from(b[0]) + i32::from(a[1]) * i32::from(b[1]);
    }
    sum
}

/// Adds the products of four neighbouring bytes, unsigned in `a` and signed in `b`, to each 32-bit
/// integer of `sum`.
///
/// # Safety
///
/// If `S` is AVX-512, the processor must have VNNI.
#[inline(always)]
unsafe fn multiply_add_bytes<S: Simd, R: bytemuck::Pod>(a: R, b: R, mut sum: R) -> R {
    #[cfg(target_arch = "x86_64")]
    if std::any::TypeId::of::<S>() == std::any::TypeId::of::<pulp::x86::V4>() {
        use bytemuck::cast;
        // SAFETY: a vector of this token exists, which proves AVX-512F. The caller vouches for VNNI.
        return cast(unsafe { vnni::multiply_add(cast(a), cast(b), cast(sum)) });
    }
    let (a, b) = ([a], [b]);
    let fours = cast_slice::<_, [u8; 4]>(&a).iter().zip(cast_slice::<_, [i8; 4]>(&b));
    for (sum, (a, b)) in cast_slice_mut::<_, i32>(from_mut(&mut sum)).iter_mut().zip(fours) {
        *sum += a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>();
    }
    sum
}

#[cfg(target_arch = "x86_64")]
mod vnni {
    use std::arch::asm;
    use std::arch::x86_64::__m512i;

    /// The intrinsic would stay out of line, in code compiled for AVX-512 without VNNI.
    ///
    /// # Safety
    ///
    /// The processor must have VNNI.
    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(super) unsafe fn multiply_add(a: __m512i, b: __m512i, mut sum: __m512i) -> __m512i {
        // SAFETY: the instruction exists, and touches only these registers.
        unsafe {
            asm!(
                "vpdpbusd {sum}, {a}, {b}",
                sum = inout(zmm_reg) sum,
                a = in(zmm_reg) a,
                b = in(zmm_reg) b,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        sum
    }
}

/// Each lane's 32-bit integers, summed, as a `T`.
#[inline(always)]
fn to_real<T: Real, R: bytemuck::Pod>(mut sums: R) -> R {
    for lane in cast_slice_mut::<_, T>(from_mut(&mut sums)) {
        let bits = lane.bits();
        *lane = T::from_f64(f64::from((bits as i32).wrapping_add((bits >> 32) as i32)));
    }
    sums
}
