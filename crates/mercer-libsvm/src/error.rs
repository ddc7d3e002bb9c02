use std::fmt::Display;
use std::io;

/// Why a prediction or a program failed. As in the originals, each kind means exit code 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The arguments make no sense. The program's help follows this message, which may be empty.
    #[error("{0}")]
    Usage(String),
    /// A setting, a file or the fit is at fault.
    #[error("{0}")]
    Failed(String),
    /// Standard output or standard error cannot be written.
    #[error("cannot print: {0}")]
    Console(#[from] io::Error),
}

impl Error {
    pub(crate) fn failed(cause: impl Display) -> Self {
        Self::Failed(cause.to_string())
    }
}

macro_rules! failures {
    ($($cause:ty),*) => {$(
        impl From<$cause> for Error {
            fn from(cause: $cause) -> Self {
                Self::failed(cause)
            }
        }
    )*};
}
failures!(mercer_io::Error, mercer_linear::Error, mercer_linear::InputError, mercer_svm::Error);

/// What is wrong with a model file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct Malformed {
    /// Counted from 1.
    pub line: usize,
    /// Fit to show to a user.
    pub problem: String,
}
