//! Numbers as C's `printf` writes them.

use std::fmt;
use std::io::Write;

/// The powers of ten that `f64` holds exactly.
const POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];
/// Up to this many digits, one rounded product is within [`NEAR_TIE`] of the exact one.
const QUICK_DIGITS: usize = 9;
const NEAR_TIE: f64 = 1e-6;

/// `%g`.
pub(crate) fn g(value: f64) -> General {
    General { value, digits: 6 }
}

/// `%.17g`, which reads back as the same `f64`.
pub(crate) fn g17(value: f64) -> General {
    General { value, digits: 17 }
}

/// `%.Ng`, with N from 1 to 17.
#[derive(Clone, Copy, Debug)]
pub(crate) struct General {
    pub(crate) value: f64,
    pub(crate) digits: usize,
}

impl General {
    /// Appends what `Display` would, without its overhead.
    pub(crate) fn push_to(self, text: &mut Vec<u8>) {
        let magnitude = self.value.abs();
        if self.value.is_sign_negative() {
            text.push(b'-');
        }
        if !magnitude.is_finite() {
            return text.extend(if magnitude.is_nan() { b"nan" } else { b"inf" });
        } else if magnitude < POWERS[self.digits] && magnitude as u64 as f64 == magnitude {
            return push_integer(text, magnitude as u64);
        }
        let (significand, exponent) = round_quickly(magnitude, self.digits)
            .unwrap_or_else(|| round_exactly(magnitude, self.digits));
        let mut buffer = [0; 20];
        let digits = digits_of(significand, &mut buffer);
        let used = digits.iter().rposition(|&digit| digit != b'0').map_or(1, |last| last + 1);
        let is_plain = (-4..self.digits as i32).contains(&exponent);
        if is_plain && exponent < 0 {
            text.extend(&b"0.000"[..(1 - exponent) as usize]);
            return text.extend(&digits[..used]);
        }
        let whole = if is_plain { exponent as usize + 1 } else { 1 };
        text.extend(&digits[..whole]);
        if used > whole {
            text.push(b'.');
            text.extend(&digits[whole..used]);
        }
        if !is_plain {
            text.extend(if exponent < 0 { b"e-" } else { b"e+" });
            text.extend((exponent.abs() < 10).then_some(b'0'));
            push_integer(text, exponent.unsigned_abs().into());
        }
    }
}

impl fmt::Display for General {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::with_capacity(24);
        self.push_to(&mut text);
        formatter.pad(&String::from_utf8_lossy(&text))
    }
}

pub(crate) fn push_integer(text: &mut Vec<u8>, value: u64) {
    text.extend(digits_of(value, &mut [0; 20]));
}

fn digits_of(mut value: u64, buffer: &mut [u8; 20]) -> &[u8] {
    let mut start = buffer.len();
    loop {
        start -= 1;
        buffer[start] = b'0' + (value % 10) as u8;
        value /= 10;
        if value == 0 {
            return &buffer[start..];
        }
    }
}

/// The leading `digits` digits and the first one's power of ten, where one product settles them.
fn round_quickly(magnitude: f64, digits: usize) -> Option<(u64, i32)> {
    // 1233/4096 is log₁₀2, so this is the exponent or one short of it.
    let estimate = (((magnitude.to_bits() >> 52) as i32 - 1023) * 1233) >> 12;
    let scale = |exponent: i32| {
        let shift = usize::try_from(digits as i32 - 1 - exponent).ok()?;
        Some((magnitude * POWERS.get(shift)?, exponent))
    };
    let (scaled, exponent) = match scale(estimate)? {
        (scaled, _) if scaled >= POWERS[digits] => scale(estimate + 1)?,
        fitting => fitting,
    };
    let rounded = (scaled + 0.5) as u64;
    let is_sure = digits <= QUICK_DIGITS
        && (scaled - rounded as f64).abs() < 0.5 - NEAR_TIE
        && (POWERS[digits - 1]..POWERS[digits] - 0.5).contains(&scaled);
    is_sure.then_some((rounded, exponent))
}

fn round_exactly(magnitude: f64, digits: usize) -> (u64, i32) {
    let mut buffer = [0; 32];
    // It fits: 17 digits, a point, and an exponent of three digits.
    let _ = write!(&mut buffer[..], "{magnitude:.*e}", digits - 1);
    let (significand, exponent) = buffer.split_at(digits + usize::from(digits > 1));
    let number = |text: &[u8]| {
        let digits = text.iter().filter(|byte| byte.is_ascii_digit());
        digits.fold(0, |number, digit| number * 10 + u64::from(digit - b'0'))
    };
    let sign = if exponent[1] == b'-' { -1 } else { 1 };
    (number(significand), sign * number(exponent) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_is_that_of_printf() {
        let cases = [
            (0.0, "0", "0"),
            (-0.0, "-0", "-0"),
            (0.1, "0.1", "0.10000000000000001"),
            (-86.66666666666667, "-86.6667", "-86.666666666666671"),
            (100000.0, "100000", "100000"),
            (999999.5, "1e+06", "999999.5"),
            (100000.5, "100000", "100000.5"),
            (100001.5, "100002", "100001.5"),
            (1234565.0, "1.23456e+06", "1234565"),
            (0.0001, "0.0001", "0.0001"),
            (0.00009999999, "0.0001", "9.9999990000000004e-05"),
            (1.5e-5, "1.5e-05", "1.5e-05"),
            (1e17, "1e+17", "1e+17"),
            (5e-324, "4.94066e-324", "4.9406564584124654e-324"),
            (f64::NEG_INFINITY, "-inf", "-inf"),
        ];
        for (value, short, long) in cases {
            assert_eq!([g(value).to_string(), g17(value).to_string()], [short, long]);
        }
    }
}

#[cfg(test)]
mod properties {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn quick_rounding_agrees_with_exact(
            whole in 1..20_000_000u32, power in -25..8, digits in 1..=QUICK_DIGITS,
        ) {
            // Short decimals lie on or beside the ties.
            let value = f64::from(whole) * 5.0 * 10f64.powi(power);
            let exact = round_exactly(value, digits);
            prop_assert_eq!(round_quickly(value, digits).unwrap_or(exact), exact);
        }

        #[test]
        fn seventeen_digits_read_back_the_same(value in prop::num::f64::NORMAL) {
            prop_assert_eq!(g17(value).to_string().parse(), Ok(value));
        }
    }
}
