//! What differs between `f32` and `f64`.

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Mul, Sub};

use bytemuck::{Pod, cast, cast_slice_mut};
use pulp::Simd;

use crate::Element;

/// A precision that the micro-kernels compute in: `f32` or `f64`.
///
/// The functions on registers are the raw material of [`Vector`](super::Vector).
#[allow(missing_docs)]
pub trait Real:
    Element
    + Pod
    + Debug
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + AddAssign
{
    /// The largest relative error of one rounding.
    const ROUNDOFF: f64;
    /// Bits in the stored fraction.
    const FRACTION_BITS: u32;
    /// `exp2` clamps its argument to ± this, which keeps later products clear of subnormal numbers.
    const EXP2_RANGE: f64;
    /// Chebyshev's fit to (2ˣ − 1)/x on [−½, ½], highest power first.
    const EXP2_POLYNOMIAL: &'static [Self];

    type Register<S: Simd>: Pod;

    /// The number whose bits are `bits`, for masks and tags.
    fn with_bits(bits: u64) -> Self;
    fn bits(self) -> u64;

    fn splat<S: Simd>(simd: S, value: Self) -> Self::Register<S>;
    fn simd_add<S: Simd>(simd: S, a: Self::Register<S>, b: Self::Register<S>) -> Self::Register<S>;
    fn simd_sub<S: Simd>(simd: S, a: Self::Register<S>, b: Self::Register<S>) -> Self::Register<S>;
    fn simd_mul<S: Simd>(simd: S, a: Self::Register<S>, b: Self::Register<S>) -> Self::Register<S>;
    fn simd_div<S: Simd>(simd: S, a: Self::Register<S>, b: Self::Register<S>) -> Self::Register<S>;
    fn simd_min<S: Simd>(simd: S, a: Self::Register<S>, b: Self::Register<S>) -> Self::Register<S>;
    fn simd_max<S: Simd>(simd: S, a: Self::Register<S>, b: Self::Register<S>) -> Self::Register<S>;
    fn simd_and<S: Simd>(simd: S, a: Self::Register<S>, b: Self::Register<S>) -> Self::Register<S>;
    fn simd_or<S: Simd>(simd: S, a: Self::Register<S>, b: Self::Register<S>) -> Self::Register<S>;
    fn simd_sqrt<S: Simd>(simd: S, a: Self::Register<S>) -> Self::Register<S>;
    fn simd_mul_add<S: Simd>(
        simd: S,
        a: Self::Register<S>,
        b: Self::Register<S>,
        c: Self::Register<S>,
    ) -> Self::Register<S>;
    fn reduce_sum<S: Simd>(simd: S, a: Self::Register<S>) -> Self;
    fn reduce_min<S: Simd>(simd: S, a: Self::Register<S>) -> Self;
    fn reduce_max<S: Simd>(simd: S, a: Self::Register<S>) -> Self;
    /// a·2ⁿ, where the integer n stands in the low bits of `b`.
    fn add_to_exponent<S: Simd>(
        simd: S,
        a: Self::Register<S>,
        b: Self::Register<S>,
    ) -> Self::Register<S>;
}

/// The methods that differ only in the names that they call.
macro_rules! forward {
    ($splat:ident; $($name:ident = $pulp:ident($($argument:ident),*) -> $result:ty;)*) => {
        #[inline(always)]
        fn with_bits(bits: u64) -> Self {
            Self::from_bits(bits as _)
        }

        #[inline(always)]
        fn bits(self) -> u64 {
            self.to_bits() as _
        }

        #[inline(always)]
        fn splat<S: Simd>(simd: S, value: Self) -> Self::Register<S> {
            simd.$splat(value)
        }

        $(#[inline(always)]
        fn $name<S: Simd>(simd: S, $($argument: Self::Register<S>),*) -> $result {
            simd.$pulp($($argument),*)
        })*
    };
}

impl Real for f32 {
    const ROUNDOFF: f64 = f32::EPSILON as f64 / 2.0;
    const FRACTION_BITS: u32 = 23;
    const EXP2_RANGE: f64 = 60.0;
    const EXP2_POLYNOMIAL: &'static [f32] =
        &[0.0013381302, 0.009666368, 0.05550381, 0.2402235, std::f32::consts::LN_2];

    type Register<S: Simd> = S::f32s;

    forward! {
        splat_f32s;
        simd_add = add_f32s(a, b) -> S::f32s;
        simd_sub = sub_f32s(a, b) -> S::f32s;
        simd_mul = mul_f32s(a, b) -> S::f32s;
        simd_div = div_f32s(a, b) -> S::f32s;
        simd_min = min_f32s(a, b) -> S::f32s;
        simd_max = max_f32s(a, b) -> S::f32s;
        simd_and = and_f32s(a, b) -> S::f32s;
        simd_or = or_f32s(a, b) -> S::f32s;
        simd_sqrt = sqrt_f32s(a) -> S::f32s;
        simd_mul_add = mul_add_e_f32s(a, b, c) -> S::f32s;
        reduce_sum = reduce_sum_f32s(a) -> Self;
        reduce_min = reduce_min_f32s(a) -> Self;
        reduce_max = reduce_max_f32s(a) -> Self;
    }

    #[inline(always)]
    fn add_to_exponent<S: Simd>(simd: S, a: S::f32s, b: S::f32s) -> S::f32s {
        let exponent = simd.wrapping_dyn_shl_u32s(cast(b), simd.splat_u32s(Self::FRACTION_BITS));
        cast(simd.add_u32s(cast(a), exponent))
    }
}

impl Real for f64 {
    const ROUNDOFF: f64 = f64::EPSILON / 2.0;
    const FRACTION_BITS: u32 = 52;
    const EXP2_RANGE: f64 = 500.0;
    const EXP2_POLYNOMIAL: &'static [f64] = &[
        4.4549605981865186e-10,
        7.072585949269223e-9,
        1.0178062445845774e-7,
        1.321544258792169e-6,
        1.525273382983612e-5,
        0.0001540353044173605,
        0.0013333558146416936,
        0.009618129107606888,
        0.0555041086648216,
        0.24022650695910097,
        std::f64::consts::LN_2,
    ];

    type Register<S: Simd> = S::f64s;

    forward! {
        splat_f64s;
        simd_add = add_f64s(a, b) -> S::f64s;
        simd_sub = sub_f64s(a, b) -> S::f64s;
        simd_mul = mul_f64s(a, b) -> S::f64s;
        simd_div = div_f64s(a, b) -> S::f64s;
        simd_min = min_f64s(a, b) -> S::f64s;
        simd_max = max_f64s(a, b) -> S::f64s;
        simd_and = and_f64s(a, b) -> S::f64s;
        simd_or = or_f64s(a, b) -> S::f64s;
        simd_sqrt = sqrt_f64s(a) -> S::f64s;
        simd_mul_add = mul_add_e_f64s(a, b, c) -> S::f64s;
        reduce_sum = reduce_sum_f64s(a) -> Self;
        reduce_min = reduce_min_f64s(a) -> Self;
        reduce_max = reduce_max_f64s(a) -> Self;
    }

    #[inline(always)]
    fn add_to_exponent<S: Simd>(simd: S, a: S::f64s, mut b: S::f64s) -> S::f64s {
        // pulp has no 64-bit shift; the compiler makes one of this loop.
        for lane in cast_slice_mut::<_, u64>(std::slice::from_mut(&mut b)) {
            *lane <<= Self::FRACTION_BITS;
        }
        cast(simd.add_u64s(cast(a), cast(b)))
    }
}
