//! 2^(slope·n) for counts n that fit a byte, by table.
//!
//! x86-64 looks up 32 bytes at once, in a table of 16. So in single precision each half of a count
//! is looked up in four tables, one for each byte of the answer, and the two answers are multiplied.

use std::array::from_fn;

use pulp::Simd;

use super::Real;

/// Counts that are looked up together.
pub(crate) const COUNTS: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Powers<T> {
    all: [T; 256],
    /// For the low half of a count and for the high half: each byte of the `f32` for each value.
    #[cfg(target_arch = "x86_64")]
    planes: [[[u8; 16]; 4]; 2],
}

impl<T: Real> Powers<T> {
    pub(crate) fn new(slope: f64) -> Self {
        let halves: [[f64; 16]; 2] =
            [1, 16].map(|unit| from_fn(|n| (slope * (unit * n) as f64).exp2()));
        Self {
            all: from_fn(|n| T::from_f64(halves[0][n % 16] * halves[1][n / 16])),
            #[cfg(target_arch = "x86_64")]
            planes: halves
                .map(|half| from_fn(|byte| half.map(|power| (power as f32).to_le_bytes()[byte]))),
        }
    }

    #[inline(always)]
    pub(crate) fn of<S: Simd>(&self, _: S, counts: [u8; COUNTS]) -> [T; COUNTS] {
        #[cfg(target_arch = "x86_64")]
        {
            use std::any::TypeId;

            use pulp::x86::{V3, V4};
            let has_avx2 =
                TypeId::of::<S>() == TypeId::of::<V3>() || TypeId::of::<S>() == TypeId::of::<V4>();
            if has_avx2 && size_of::<T>() == size_of::<f32>() {
                // SAFETY: either token proves AVX2.
                return bytemuck::cast(unsafe { avx2::powers(&self.planes, counts) });
            }
        }
        let mut powers = [T::default(); COUNTS];
        for lane in 0..COUNTS {
            powers[lane] = self.all[usize::from(counts[lane])];
        }
        powers
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn powers(planes: &[[[u8; 16]; 4]; 2], counts: [u8; 32]) -> [__m256; 4] {
        // Interleaving keeps within each half of a register. This order makes up for that.
        let counts = _mm256_permutevar8x32_epi32(cast(counts), cast([0, 2, 4, 6, 1, 3, 5, 7]));
        let half = _mm256_set1_epi8(15);
        if _mm256_testc_si256(half, counts) == 1 {
            return look_up(&planes[0], counts);
        }
        let mut powers = look_up(&planes[0], _mm256_and_si256(counts, half));
        let high = look_up(&planes[1], _mm256_and_si256(_mm256_srli_epi16::<4>(counts), half));
        for register in 0..4 {
            powers[register] = _mm256_mul_ps(powers[register], high[register]);
        }
        powers
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn look_up(planes: &[[u8; 16]; 4], places: __m256i) -> [__m256; 4] {
        let byte = |number: usize| {
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(cast(planes[number])), places)
        };
        let (a, b, c, d) = (byte(0), byte(1), byte(2), byte(3));
        let (low, high) = (_mm256_unpacklo_epi8(a, b), _mm256_unpacklo_epi8(c, d));
        let (next_low, next_high) = (_mm256_unpackhi_epi8(a, b), _mm256_unpackhi_epi8(c, d));
        cast([
            _mm256_unpacklo_epi16(low, high),
            _mm256_unpackhi_epi16(low, high),
            _mm256_unpacklo_epi16(next_low, next_high),
            _mm256_unpackhi_epi16(next_low, next_high),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{InstructionSet, Task};

    struct Check<T>(Powers<T>, f64);

    impl<T: Real> Task for Check<T> {
        type Output = ();

        fn with_simd<S: Simd>(self, simd: S) {
            // Rising counts, and then the same taken modulo 16.
            for (first, mask) in (0..=224).flat_map(|first| [(first, 255), (first, 15)]) {
                let counts = from_fn(|lane| (first + lane as u8) & mask);
                for (power, count) in self.0.of(simd, counts).into_iter().zip(counts) {
                    let expected = (self.1 * f64::from(count)).exp2();
                    assert!((power.into() / expected - 1.0).abs() <= 6.0 * T::ROUNDOFF, "{count}");
                }
            }
        }
    }

    #[test]
    fn every_count_gets_its_power() {
        // Its multiples are exact.
        let slope = 19.0 / 64.0;
        for set in InstructionSet::available() {
            set.run(Check(Powers::<f32>::new(slope), slope));
            set.run(Check(Powers::<f64>::new(slope), slope));
        }
    }
}
