use std::io;

use crate::{FORMAT_VERSION, MAX_BYTES};

/// Why a model file could not be read or written. Its text is fit to show after the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is not a Mercer model")]
    NotAModel,
    #[error("the model is cut short: it ends after {found} bytes, of at least {expected}")]
    CutShort { found: u64, expected: u64 },
    #[error("the model is damaged: its checksum does not match")]
    Damaged,
    #[error("the model is damaged: the file goes on after its end")]
    Trailing,
    #[error(
        "the model is from a later version of Mercer: its format is {0}, and this one reads up to \
         {FORMAT_VERSION}; upgrade to open it"
    )]
    LaterFormat(u32),
    #[error(
        "the model is from a later version of Mercer: it needs version {version} of {name:?}; \
         upgrade to open it"
    )]
    LaterSection { name: String, version: u32 },
    /// With the name of its first section.
    #[error("this is another kind of model, whose first section is {0:?}")]
    OtherKind(String),
    #[error("the file holds a {found}, not a {wanted}")]
    OtherType { found: String, wanted: String },
    #[error("the model is larger than the limit of {} GiB", MAX_BYTES >> 30)]
    TooLarge,
    #[error("the model is malformed: {0}")]
    Malformed(String),
}

impl Error {
    /// For a file that lacks a section which it must have.
    pub fn missing_section() -> Self {
        Self::malformed("a section is missing")
    }

    pub(crate) fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }
}
