use std::path::{Path, PathBuf};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why data, settings or a model cannot be used. Its text is fit to show to a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    /// The fault is in what was asked for, and not in the data.
    #[error("{0}")]
    Setting(String),
    #[error("{0}")]
    Data(String),
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    Store(#[from] mercer_store::Error),
    #[error(transparent)]
    Network(#[from] mercer_nn::Error),
}

impl Error {
    /// A fault in this file or folder.
    pub fn in_file(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}

impl From<mercer_nn::TensorError> for Error {
    fn from(error: mercer_nn::TensorError) -> Self {
        Self::Network(error.into())
    }
}

impl From<mercer_nn::OutOfRange> for Error {
    fn from(error: mercer_nn::OutOfRange) -> Self {
        Self::Setting(error.0)
    }
}
