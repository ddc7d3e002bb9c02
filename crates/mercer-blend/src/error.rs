use mercer_data::input::InputError;

/// Why a blend cannot be trained, or cannot predict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Network(#[from] mercer_nn::Error),
    #[error(transparent)]
    Kernel(#[from] mercer_nystrom::Error),
    #[error(transparent)]
    Descent(#[from] mercer_optim::descent::Error),
    #[error("each column needs features of its own, in rising order, within the matrix")]
    Columns,
    #[error("cross-validation needs at least two rows, groups or times, and there is only one")]
    NoSplit,
    #[error("training on this table needs {} MiB, which is past the memory limit", bytes >> 20)]
    Memory { bytes: usize },
}
