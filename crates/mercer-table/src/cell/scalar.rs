//! A cell that is no word, in nine bytes: its value, and enough to spell it again.

use std::fmt;

use super::Reading;
use crate::{TimeUnit, Value};

/// The decimal places that a number was written with, or the type that it came with. Most cells
/// have one, so it is a byte, and not an enum of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Form(u8);

impl Form {
    /// Written with an exponent, or with more digits than tell codes apart.
    pub(crate) const SHORTEST: Self = Self(16);
    /// Written as 1.234 is, which may be over a thousand.
    pub(crate) const UNCLEAR: Self = Self(17);
    pub(crate) const NUMBER: Self = Self(18);
    pub(crate) const FLOAT32: Self = Self(19);
    pub(crate) const BOOLEAN: Self = Self(20);
    pub(crate) const DATE: Self = Self(21);
    pub(crate) const INSTANT: Self = Self(22);
    pub(crate) const TIME: Self = Self(23);
    pub(crate) const DURATION: Self = Self(24);

    /// Of up to fifteen.
    #[inline]
    pub(super) fn places(places: usize) -> Self {
        Self(places as u8)
    }

    /// Whether it was written, and has one reading.
    #[inline]
    pub(crate) fn is_clear(self) -> bool {
        self <= Self::SHORTEST
    }

    #[inline]
    pub(crate) fn is_typed(self) -> bool {
        self >= Self::NUMBER
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scalar {
    /// Any kind of time is in days.
    pub(crate) value: f64,
    pub(crate) form: Form,
}

impl Scalar {
    /// None for text and nulls, for an infinity, and for a whole number that `f64` would round.
    pub(crate) fn of(value: Value<'_>) -> Option<Self> {
        const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;
        let (value, form) = match value {
            Value::Number(number) => (number, Form::NUMBER),
            Value::Float32(number) => (number.into(), Form::FLOAT32),
            Value::Integer(whole) if whole.unsigned_abs() < EXACT => (whole as f64, Form::NUMBER),
            Value::Unsigned(whole) if whole < EXACT => (whole as f64, Form::NUMBER),
            Value::Boolean(truth) => (u8::from(truth).into(), Form::BOOLEAN),
            Value::Instant(days, TimeUnit::Day) => (days as f64, Form::DATE),
            Value::Instant(count, unit) => (unit.days(count), Form::INSTANT),
            Value::Time(count, unit) => (unit.days(count), Form::TIME),
            Value::Duration(count, unit) => (unit.days(count), Form::DURATION),
            _ => return None,
        };
        value.is_finite().then_some(Self { value, form })
    }

    /// A typed value has no decimal mark, so it neither shows a style nor follows one.
    #[inline]
    pub(crate) fn reading(self) -> Reading {
        match self.form {
            form if form.is_clear() => Reading::plain(self.value),
            Form::UNCLEAR => Reading::Either([self.value, (self.value * 1e3).round()]),
            _ => Reading::Sure(self.value),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (value, unit) = (self.value, TimeUnit::Microsecond);
        let count = (value * 86_400e6).round() as i64;
        let typed = match self.form {
            Form::SHORTEST | Form::NUMBER => Value::Number(value),
            Form::FLOAT32 => Value::Float32(value as f32),
            Form::BOOLEAN => Value::Boolean(value != 0.0),
            Form::DATE => Value::Instant(value as i64, TimeUnit::Day),
            Form::INSTANT => Value::Instant(count, unit),
            Form::TIME => Value::Time(count, unit),
            Form::DURATION => Value::Duration(count, unit),
            Form::UNCLEAR => return write!(formatter, "{value:.3}"),
            Form(places) => return write!(formatter, "{value:.*}", places.into()),
        };
        typed.fmt(formatter)
    }
}
