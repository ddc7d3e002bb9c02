use crate::InputError;

/// What was wrong with the input. Rows count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("there is no row {0}")]
    NoSuchRow(usize),
    #[error("scores could overflow f64: scale the features")]
    Overflow,
    #[error("the label of row {row} is not one of the classes")]
    UnknownLabel { row: usize },
    #[error("there is no memory for {columns} weights in each of {machines} machines")]
    TooManyWeights { columns: usize, machines: usize },
    #[error("these are not the rows that the model was trained on")]
    NotTrainingData,
    #[error(transparent)]
    Kernel(#[from] mercer_kernel::Error),
}
