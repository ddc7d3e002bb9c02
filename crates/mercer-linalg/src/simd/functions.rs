//! Elementary functions, lane by lane.

use std::f64::consts::LOG2_E;

use pulp::Simd;

use super::{Real, Vector};

impl<S: Simd, T: Real, const N: usize> Vector<S, T, N> {
    /// 2ˣ, within six roundings, for x up to [`Real::EXP2_RANGE`]. Below its negative, x counts as that.
    #[inline(always)]
    pub fn exp2(self) -> Self {
        let x = self.max(self.constant(-T::EXP2_RANGE));
        #[cfg(target_arch = "x86_64")]
        if std::any::TypeId::of::<(S, T)>() == std::any::TypeId::of::<(pulp::x86::V4, f64)>() {
            use bytemuck::cast;
            let mut powers = x;
            for register in &mut powers.registers {
                // SAFETY: a vector of this token exists, which proves AVX-512F.
                *register = cast(unsafe { super::exp2_table::exp2(cast(*register)) });
            }
            return powers;
        }
        // 2ˣ = 2ⁿ·2ᶠ with n whole and |f| ≤ ½. Adding 1.5·2^bits rounds x, and leaves n in the low bits.
        let rounder = self.constant(1.5 * (1u64 << T::FRACTION_BITS) as f64);
        let rounded = x + rounder;
        let fraction = x - (rounded - rounder);
        let mut sum = self.filled(T::EXP2_POLYNOMIAL[0]);
        // Unrolled, the compiler finishes one register before starting the next. A processor
        // without AVX-512 would wait on each long chain in turn: hiding the length keeps them interleaved.
        let rest = &T::EXP2_POLYNOMIAL[1..];
        for &coefficient in if S::F32_LANES == 16 { rest } else { std::hint::black_box(rest) } {
            sum = sum.mul_add(fraction, self.filled(coefficient));
        }
        sum.mul_add(fraction, self.constant(1.0)).add_to_exponent(rounded)
    }

    /// tanh x = (e²ˣ − 1)/(e²ˣ + 1), within eight roundings of 1.
    #[inline(always)]
    pub fn tanh(self) -> Self {
        let growth = (self * self.constant(2.0 * LOG2_E)).min(self.constant(T::EXP2_RANGE)).exp2();
        (growth - self.constant(1.0)) / (growth + self.constant(1.0))
    }

    /// exp(−√x), for x ≥ 0, within eight roundings of 1.
    #[inline(always)]
    pub fn laplace(self) -> Self {
        (self.sqrt() * self.constant(-LOG2_E)).exp2()
    }

    /// (1 + s + s²/3)·exp(−s) with s = √x, for x ≥ 0, within sixteen roundings of 1.
    #[inline(always)]
    pub fn matern(self) -> Self {
        // The exponential stops falling at the end of its range, so the polynomial must stop rising.
        let (s, one) = (self.sqrt().min(self.constant(T::EXP2_RANGE)), self.constant(1.0));
        let polynomial = s.mul_add(self.constant(1.0 / 3.0), one).mul_add(s, one);
        polynomial * (s * self.constant(-LOG2_E)).exp2()
    }

    /// xⁿ, by repeated squaring.
    #[inline(always)]
    pub fn powi(self, exponent: u32) -> Self {
        let Some(top_bit) = exponent.checked_ilog2() else { return self.constant(1.0) };
        let mut power = self;
        for bit in (0..top_bit).rev() {
            power = power * power;
            if exponent >> bit & 1 == 1 {
                power = power * self;
            }
        }
        power
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{InstructionSet, Task};

    struct Functions<T>(T);

    impl<T: Real> Task for Functions<T> {
        type Output = [f64; 5];

        fn with_simd<S: Simd>(self, simd: S) -> [f64; 5] {
            let x = Vector::<S, T, 2>::splat(simd, self.0);
            let size = x.max(x.constant(0.0) - x);
            [x.exp2(), x.tanh(), x.powi(7), size.laplace(), size.matern()]
                .map(|result| result.greatest().into())
        }
    }

    fn check<T: Real>(set: InstructionSet) {
        for step in -20_000..=20_000 {
            let argument = T::from_f64(f64::from(step) * T::EXP2_RANGE / 20_001.0);
            let [exp2, tanh, power, laplace, matern] = set.run(Functions(argument));
            let x: f64 = argument.into();
            assert!((exp2 / x.exp2() - 1.0).abs() <= 6.0 * T::ROUNDOFF, "{set}: 2^{x}");
            assert!((tanh - x.tanh()).abs() <= 8.0 * T::ROUNDOFF, "{set}: tanh {x}");
            assert!((power - x.powf(7.0)).abs() <= 7.0 * T::ROUNDOFF * power.abs(), "{set}: {x}^7");
            let s = x.abs().sqrt();
            assert!((laplace - (-s).exp()).abs() <= 8.0 * T::ROUNDOFF, "{set}: Laplace {x}");
            let expected = (1.0 + s + s * s / 3.0) * (-s).exp();
            assert!((matern - expected).abs() <= 16.0 * T::ROUNDOFF, "{set}: Matérn {x}");
        }
        let [tiny, minus_one, _, laplace, matern] =
            set.run(Functions(T::from_f64(f64::NEG_INFINITY)));
        assert_eq!((tiny, minus_one), ((-T::EXP2_RANGE).exp2(), -1.0));
        assert!(laplace.max(matern) < T::ROUNDOFF * T::ROUNDOFF);
    }

    #[test]
    fn functions_keep_their_error_bounds_on_every_instruction_set() {
        for set in InstructionSet::available() {
            check::<f32>(set);
            check::<f64>(set);
        }
    }
}
