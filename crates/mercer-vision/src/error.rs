use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// Why pictures, weights or a model cannot be used. Its text is fit to show to a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    /// For a model of another kind, the cause is a `LaterSection` with the name of its first section.
    #[error("{}: {cause}", path.display())]
    Model { path: PathBuf, cause: mercer_store::Error },
    /// The fault is in what was asked for, and not in the data.
    #[error("{0}")]
    Setting(String),
    #[error("{0}")]
    Data(String),
    #[error("cannot download {file} of {repository}: {cause}")]
    Download { repository: String, file: String, cause: String },
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    Network(#[from] mercer_nn::Error),
    #[error(transparent)]
    Read(#[from] mercer_io::Error),
    #[error(transparent)]
    Svm(#[from] mercer_svm::Error),
}

impl Error {
    /// A fault in this file or folder.
    pub fn in_file(path: impl AsRef<Path>, cause: impl ToString) -> Self {
        Self::File { path: path.as_ref().into(), cause: cause.to_string() }
    }

    /// Fails unless a setting is in its range, which NaN never is.
    pub(crate) fn require_within<T: PartialOrd + Display>(
        name: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        let (least, most) = (range.start(), range.end());
        let outside =
            || Self::Setting(format!("{name} must be from {least} to {most}, not {value}"));
        range.contains(&value).then_some(()).ok_or_else(outside)
    }
}

impl From<mercer_autograd::Error> for Error {
    fn from(error: mercer_autograd::Error) -> Self {
        Self::Network(error.into())
    }
}
