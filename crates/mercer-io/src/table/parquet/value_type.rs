//! The value that a column's stored integers or bytes stand for.

use std::fmt::Write;

use half::f16;
use mercer_table::{TimeUnit, Value};
use parquet::basic::{self, ConvertedType, LogicalType};
use parquet::schema::types::ColumnDescriptor;

#[derive(Clone, Copy)]
pub(super) enum ValueType {
    Itself,
    Unsigned,
    /// Sixteen bytes with the least significant first, as Polars writes them.
    Signed128,
    Unsigned128,
    /// With so many places.
    Decimal(i32),
    Instant(TimeUnit),
    Time(TimeUnit),
    Duration(TimeUnit),
    Interval,
    Half,
    Uuid,
}

impl ValueType {
    pub(super) fn of(column: &ColumnDescriptor) -> Self {
        use ConvertedType::*;
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(stamp)), _) => Self::Instant(unit(&stamp.unit)),
            (Some(LogicalType::Time(time)), _) => Self::Time(unit(&time.unit)),
            (Some(LogicalType::Float16), _) => Self::Half,
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (_, TIMESTAMP_MILLIS) => Self::Instant(TimeUnit::Millisecond),
            (_, TIMESTAMP_MICROS) => Self::Instant(TimeUnit::Microsecond),
            (_, TIME_MILLIS) => Self::Time(TimeUnit::Millisecond),
            (_, TIME_MICROS) => Self::Time(TimeUnit::Microsecond),
            (_, DATE) => Self::Instant(TimeUnit::Day),
            (_, INTERVAL) => Self::Interval,
            (_, DECIMAL) => Self::Decimal(column.type_scale()),
            (_, UINT_32 | UINT_64) => Self::Unsigned,
            _ => Self::Itself,
        }
    }

    /// `greatest` is the most that the stored type holds. DuckDB writes infinite dates as it and
    /// its negative, and fastparquet writes NaT as one less.
    pub(super) fn integer(self, signed: i64, unsigned: u64, greatest: i64) -> Value<'static> {
        let is_extreme = signed.unsigned_abs() >= greatest.unsigned_abs();
        match self {
            Self::Unsigned => Value::Unsigned(unsigned),
            Self::Decimal(places) => decimal(signed.into(), places),
            Self::Instant(_) | Self::Time(_) | Self::Duration(_) if is_extreme => Value::Null,
            Self::Instant(unit) => Value::Instant(signed, unit),
            Self::Time(unit) => Value::Time(signed, unit),
            Self::Duration(unit) => Value::Duration(signed, unit),
            _ => Value::Integer(signed),
        }
    }

    /// Bytes that are no text are named by their hexadecimal digits, in `digits`.
    pub(super) fn bytes<'a>(self, bytes: &'a [u8], digits: &'a mut String) -> Value<'a> {
        match (self, bytes) {
            (Self::Decimal(places), [first, rest @ ..]) => long_decimal(*first as i8, rest, places),
            (Self::Half, &[low, high]) => Value::Float32(f16::from_le_bytes([low, high]).into()),
            (Self::Signed128 | Self::Unsigned128, _) if bytes.len() == 16 => {
                let bits = u128::from_le_bytes(bytes.as_chunks().0[0]);
                let is_signed = matches!(self, Self::Signed128);
                *digits = if is_signed { bits.cast_signed().to_string() } else { bits.to_string() };
                // As an ID, a longer one keeps all its digits.
                digits.parse().map_or(Value::Untyped(digits), Value::Integer)
            }
            (Self::Interval, _) if bytes.len() == 12 => interval(bytes.as_chunks().0),
            _ => Value::Text(match (self, str::from_utf8(bytes)) {
                (Self::Itself, Ok(text)) => text.trim(),
                _ => {
                    digits.clear();
                    bytes.iter().for_each(|byte| _ = write!(digits, "{byte:02x}"));
                    digits
                }
            }),
        }
    }
}

fn unit(unit: &basic::TimeUnit) -> TimeUnit {
    match unit {
        basic::TimeUnit::MILLIS => TimeUnit::Millisecond,
        basic::TimeUnit::MICROS => TimeUnit::Microsecond,
        basic::TimeUnit::NANOS => TimeUnit::Nanosecond,
    }
}

/// Without its final zeros, a decimal of up to fifteen digits is a quotient of two exact floats,
/// and so has the bits of its text.
fn decimal(mut digits: i128, mut places: i32) -> Value<'static> {
    while places > 0 && digits % 10 == 0 {
        (digits, places) = (digits / 10, places - 1);
    }
    match i64::try_from(digits) {
        Ok(whole) if places == 0 => Value::Integer(whole),
        _ => Value::Number(digits as f64 / 10f64.powi(places)),
    }
}

/// From two's complement of any length, with the most significant byte `first`.
fn long_decimal(first: i8, rest: &[u8], places: i32) -> Value<'static> {
    let push = |high: i128, &byte| Some(high.checked_mul(256)? + i128::from(byte));
    let rounded =
        || rest.iter().fold(f64::from(first), |high, &byte| high * 256.0 + f64::from(byte));
    match rest.iter().try_fold(first.into(), push) {
        Some(digits) => decimal(digits, places),
        None => Value::Number(rounded() / 10f64.powi(places)),
    }
}

/// Months, days and milliseconds. A month is 30 days, as in DuckDB's and PostgreSQL's comparisons.
fn interval(parts: &[[u8; 4]]) -> Value<'static> {
    const DAY: i64 = 86_400_000;
    let counts = parts.iter().map(|&part| i64::from(i32::from_le_bytes(part)));
    let milliseconds = counts.zip([30 * DAY, DAY, 1]).map(|(count, length)| count * length);
    Value::Duration(milliseconds.sum(), TimeUnit::Millisecond)
}
