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
    #[error(transparent)]
    Store(#[from] mercer_store::Error),
    #[error(transparent)]
    Network(#[from] mercer_nn::Error),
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

pub(crate) fn require_characters(found: usize, needed: usize) -> Result<(), Error> {
    match found {
        0 => Err(Error::Empty),
        _ if found < needed => Err(Error::Short { found, needed }),
        _ => Ok(()),
    }
}
