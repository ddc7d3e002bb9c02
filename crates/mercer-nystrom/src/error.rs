use crate::InputError;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// What was wrong with the input.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Kernel(#[from] mercer_kernel::Error),
    #[error(
        "the kernel is not known to be positive semi-definite: choose another, or if it is, wrap it \
         in `PositiveSemidefinite`"
    )]
    IndefiniteKernel,
    #[error("this is not the data that the model was trained on")]
    OtherData,
    #[error("row {row} cannot be a landmark: there are {rows} rows, counted from 0")]
    NoSuchLandmark { row: usize, rows: usize },
    #[error(
        "{landmarks} landmarks need {needed} bytes, and the memory limit is {limit}: use fewer, or \
         raise the limit"
    )]
    TooManyLandmarks { landmarks: usize, needed: usize, limit: usize },
}
