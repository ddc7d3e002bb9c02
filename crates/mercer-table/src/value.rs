//! One cell, with the type that its file or data frame gives it.

use std::fmt;

use chrono::{NaiveDate, NaiveTime};

/// What an instant, a time or a duration is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum TimeUnit {
    Day,
    Second,
    Millisecond,
    Microsecond,
    Nanosecond,
}

impl TimeUnit {
    /// `count` of them as whole days, and the seconds and nanoseconds that are left.
    fn split(self, count: i64) -> (i64, u32, u32) {
        let per_second = match self {
            Self::Day => return (count, 0, 0),
            Self::Second => 1,
            Self::Millisecond => 1_000,
            Self::Microsecond => 1_000_000,
            Self::Nanosecond => 1_000_000_000,
        };
        let seconds = count.div_euclid(per_second);
        let nanoseconds = count.rem_euclid(per_second) * (1_000_000_000 / per_second);
        (seconds.div_euclid(86_400), seconds.rem_euclid(86_400) as u32, nanoseconds as u32)
    }

    /// `count` of them in days. One time has the same bits in every unit, and as text.
    pub(crate) fn days(self, count: i64) -> f64 {
        let (days, seconds, nanoseconds) = self.split(count);
        days as f64 + day_fraction(seconds.into(), nanoseconds)
    }
}

pub(crate) fn day_fraction(seconds: i64, nanoseconds: u32) -> f64 {
    (seconds as f64 + f64::from(nanoseconds) * 1e-9) / 86_400.0
}

/// A cell. It is shown as a CSV file would spell it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// A missing value.
    Null,
    /// NaN is a missing value.
    Number(f64),
    /// A number that is shown with the fewer digits of its own precision.
    Float32(f32),
    /// A whole number, which as an ID or a class keeps all its digits.
    Integer(i64),
    /// The same, with no sign.
    Unsigned(u64),
    /// A category of two values, or 0 and 1 among numbers.
    Boolean(bool),
    /// So long after the start of 1970. One that is counted in days is a date.
    Instant(i64, TimeUnit),
    /// So long after midnight.
    Time(i64, TimeUnit),
    /// A length of time.
    Duration(i64, TimeUnit),
    /// Known to be text. In a column of nothing else, `01`, `1.10` and `NA` are categories.
    Text(&'a str),
    /// Text that may spell any of the above, as a cell of a CSV file does.
    Untyped(&'a str),
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let split = |count, unit: TimeUnit| {
            let (days, seconds, nanoseconds) = unit.split(count);
            let time = NaiveTime::from_num_seconds_from_midnight_opt(seconds, nanoseconds);
            (days, time.unwrap_or_default())
        };
        match *self {
            Self::Null => Ok(()),
            Self::Number(number) => write!(formatter, "{number}"),
            Self::Float32(number) => write!(formatter, "{number}"),
            Self::Integer(number) => write!(formatter, "{number}"),
            Self::Unsigned(number) => write!(formatter, "{number}"),
            Self::Boolean(truth) => write!(formatter, "{truth}"),
            Self::Text(text) | Self::Untyped(text) => formatter.write_str(text),
            Self::Time(count, unit) => write!(formatter, "{}", split(count, unit).1),
            Self::Duration(count, unit) => {
                let (days, time) = split(count, unit);
                write!(formatter, "{days} days {}{time}", if days < 0 { "+" } else { "" })
            }
            Self::Instant(count, unit) => {
                let (days, time) = split(count, unit);
                match days.try_into().ok().and_then(NaiveDate::from_epoch_days) {
                    Some(date) if unit == TimeUnit::Day => write!(formatter, "{date}"),
                    Some(date) => write!(formatter, "{date} {time}"),
                    None => write!(formatter, "day {days} from 1970"),
                }
            }
        }
    }
}
