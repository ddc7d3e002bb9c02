use mercer_optim::smo;

use crate::InputError;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The most classes that are trained one-vs-one.
pub const MAX_CLASSES: usize = 2000;

/// What was wrong with the input.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(
        "{0} classes are too many to train in pairs (the limit is {MAX_CLASSES}): if the labels are \
         quantities, use regression"
    )]
    TooManyPairs(usize),
    #[error("ν is too large for the balance of these classes: the largest feasible ν is {largest}")]
    NuTooLarge { largest: f64 },
    #[error("the model was not fitted with probabilities")]
    NoProbabilities,
    #[error("these are not the rows, labels and weights that the model was trained on")]
    NotTrainingData,
    #[error("a search needs at least one {0}")]
    EmptySearch(&'static str),
    #[error("split {split} {flaw}")]
    Split { split: usize, flaw: &'static str },
    #[error("the features of split {split} could not be made: {cause}")]
    Features { split: usize, cause: String },
    #[error("a search is over C, γ and ε, so it cannot go with ν")]
    SearchWithNu,
    #[error(transparent)]
    Kernel(#[from] mercer_kernel::Error),
    #[error(transparent)]
    Solver(smo::Error),
}

impl From<smo::Error> for Error {
    fn from(error: smo::Error) -> Self {
        match error {
            smo::Error::NotFinite => mercer_kernel::Error::Overflow.into(),
            other => Self::Solver(other),
        }
    }
}
