//! Spellings that were taken for others, so that a user can be told.

use std::fmt;

/// Spellings, each with the class or category that it was merged into.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Merges(Vec<(String, String)>);

impl Merges {
    /// Notes that `spelling` was taken for `name`.
    pub fn add(&mut self, spelling: &str, name: &str) {
        self.0.push((spelling.into(), name.into()));
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// `"yes" is read as "Yes", "1.0" as "1"`, for the first few. Empty if there are none.
impl fmt::Display for Merges {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 10;
        for (at, (spelling, name)) in self.0.iter().take(SHOWN).enumerate() {
            match at {
                0 => write!(formatter, "{spelling:?} is read as {name:?}")?,
                _ => write!(formatter, ", {spelling:?} as {name:?}")?,
            }
        }
        match self.0.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(formatter, ", and {more} more"),
        }
    }
}
