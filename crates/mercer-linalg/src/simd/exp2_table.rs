//! 2ˣ in `f64` on AVX-512, which looks up among 16 numbers in one instruction:
//!
//! ```text
//! 2ˣ = 2^⌊s⌋ · 2^(s − ⌊s⌋) · 2^(x − s),    with s the sixteenth nearest to x
//! ```
//!
//! The last factor needs half the terms that it would with no table.

use std::arch::x86_64::*;

use bytemuck::cast;

/// 2^(k/16).
#[allow(clippy::approx_constant)]
const TABLE: [f64; 16] = [
    1.0,
    1.0442737824274138,
    1.0905077326652577,
    1.1387886347566916,
    1.189207115002721,
    1.241857812073484,
    1.2968395546510096,
    1.3542555469368927,
    1.4142135623730951,
    1.4768261459394993,
    1.5422108254079407,
    1.6104903319492543,
    1.681792830507429,
    1.7562521603732995,
    1.8340080864093424,
    1.9152065613971474,
];
/// 1 plus x times Chebyshev's fit to (2ˣ − 1)/x within ±1/32, highest power first.
#[allow(clippy::approx_constant)]
const POLYNOMIAL: [f64; 7] = [
    0.00015403723980749256,
    0.0013333781576784268,
    0.009618129106919537,
    0.0555041086566393,
    0.24022650695910075,
    0.6931471805599457,
    1.0,
];

#[inline]
#[target_feature(enable = "avx512f")]
pub(super) fn exp2(x: __m512d) -> __m512d {
    // Adding this rounds to sixteenths, and leaves their number in the low bits.
    let rounder = _mm512_set1_pd(1.5 * (1u64 << 48) as f64);
    let rounded = _mm512_add_pd(x, rounder);
    let nearest = _mm512_sub_pd(rounded, rounder);
    let rest = _mm512_sub_pd(x, nearest);
    let mut sum = _mm512_set1_pd(POLYNOMIAL[0]);
    for &coefficient in &POLYNOMIAL[1..] {
        sum = _mm512_fmadd_pd(sum, rest, _mm512_set1_pd(coefficient));
    }
    let [low, high]: [__m512d; 2] = cast(TABLE);
    let power = _mm512_permutex2var_pd(low, _mm512_castpd_si512(rounded), high);
    _mm512_scalef_pd(_mm512_mul_pd(power, sum), nearest)
}
