//! What one cell can mean: a number, a date, a duration, a missing value or a word.

mod date;
mod duration;
mod missing;
mod number;
mod scalar;
mod spelling;

pub(crate) use self::date::Dates;
pub(crate) use self::duration::duration;
pub use self::missing::Missing;
pub(crate) use self::missing::is_missing_to_pandas;
pub(crate) use self::number::{
    leading_decimal, number, number_before, plain_number, sign, strip_suffix,
};
pub(crate) use self::scalar::{Form, Scalar};
pub use self::spelling::name_key;
pub(crate) use self::spelling::{category_key, exact_key, tidy};

/// Numbers and dates are each written in two styles, and some cells are valid in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Style {
    /// A decimal point, or the day before the month.
    First,
    /// A decimal comma, or the month before the day.
    Second,
}

/// A cell's value in each [`Style`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    Sure(f64),
    Only(Style, f64),
    Either([f64; 2]),
}

impl Reading {
    fn of(first: Option<f64>, second: Option<f64>) -> Option<Self> {
        Some(match (first, second) {
            (Some(first), Some(second)) if first == second => Self::Sure(first),
            (Some(first), Some(second)) => Self::Either([first, second]),
            (Some(first), None) => Self::Only(Style::First, first),
            (None, second) => Self::Only(Style::Second, second?),
        })
    }

    /// Of a number in plain spelling, which shows a decimal point only by having a fraction.
    #[inline]
    pub(crate) fn plain(value: f64) -> Self {
        if is_whole(value) { Self::Sure(value) } else { Self::Only(Style::First, value) }
    }

    pub(crate) fn has_fraction(self) -> bool {
        !is_whole(self.value(Style::First))
    }

    /// The value, in `style` if that matters.
    pub(crate) fn value(self, style: Style) -> f64 {
        match self {
            Self::Sure(value) | Self::Only(_, value) => value,
            Self::Either(values) => values[style as usize],
        }
    }
}

/// Without SSE4.1, `fract` is a call to the C library.
#[inline]
fn is_whole(value: f64) -> bool {
    value == value as i64 as f64 || value.abs() > 1e18
}

/// Whether `cell` is a number in any usual spelling.
pub fn is_number(cell: &str) -> bool {
    number(cell).is_some()
}

/// The number or the date that `cell` spells, taking a decimal point and the day first if in doubt.
/// A date is in days since 1970.
pub fn numeric_value(cell: &str) -> Option<f64> {
    number(cell).or_else(|| Dates::default().read(cell)).map(|cell| cell.value(Style::First))
}
