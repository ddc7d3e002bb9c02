use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// Why a text or a model cannot be used. Its words are fit to show to a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// The fault is in what was asked for, and not in the text.
    #[error("{0}")]
    Setting(String),
    #[error("the text is empty")]
    Empty,
    #[error("the text is too short: it has {found} of the {needed} characters that are needed")]
    Short { found: usize, needed: usize },
    #[error("{}: {cause}", path.display())]
    Read { path: PathBuf, cause: mercer_store::Error },
    #[error("{}: cannot write it: {cause}", path.display())]
    Write { path: PathBuf, cause: mercer_store::Error },
    #[error(transparent)]
    Network(#[from] mercer_nn::Error),
}

impl From<mercer_autograd::Error> for Error {
    fn from(error: mercer_autograd::Error) -> Self {
        Self::Network(error.into())
    }
}

/// Fails unless a setting is in its range, which NaN never is.
pub(crate) fn require_within<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::Setting(format!("{name} must be from {least} to {most}, not {value}")))
}

pub(crate) fn require_characters(found: usize, needed: usize) -> Result<(), Error> {
    match found {
        0 => Err(Error::Empty),
        _ if found < needed => Err(Error::Short { found, needed }),
        _ => Ok(()),
    }
}
