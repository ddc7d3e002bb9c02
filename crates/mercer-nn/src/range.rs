//! The check of a setting, for the systems that are built on networks.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// Which setting is outside its range, in words that are fit to show to a user.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct OutOfRange(pub String);

/// Fails unless a setting is in its range, which NaN never is.
pub fn require_within<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), OutOfRange> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(OutOfRange(format!("{name} must be from {least} to {most}, not {value}")))
}
