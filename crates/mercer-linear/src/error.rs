use crate::InputError;

/// What was wrong with the input.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("{what} needs {needs}")]
    Combination { what: &'static str, needs: &'static str },
    #[error("a matrix may have at most 2³² − 1 rows, and as many columns")]
    TooLarge,
    #[error("these are not the rows, labels and weights that the model was trained on")]
    NotTrainingData,
    #[error("the model to start from has other classes")]
    OtherClasses,
    #[error("the numbers pass the range of f64: scale the data, or bring C nearer to 1")]
    Overflow,
    #[error("the parts of the model do not fit together")]
    Inconsistent,
}
