use std::fmt::Display;
use std::io;
use std::path::Path;

/// Why a program failed. As in the originals, each kind means exit code 1.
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

    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Failed(format!("{}: {cause}", mercer_io::name_of(path)))
    }
}

impl From<mercer_io::Error> for Error {
    fn from(error: mercer_io::Error) -> Self {
        Self::failed(error)
    }
}

impl From<mercer_svm::Error> for Error {
    fn from(error: mercer_svm::Error) -> Self {
        Self::failed(error)
    }
}

/// What is wrong with a model file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct Malformed {
    /// Counted from 1.
    pub line: usize,
    /// Fit to show to a user.
    pub problem: String,
}

impl Malformed {
    pub(crate) fn in_file(self, path: &Path) -> Error {
        Error::Failed(format!("{}, {self}", mercer_io::name_of(path)))
    }
}
