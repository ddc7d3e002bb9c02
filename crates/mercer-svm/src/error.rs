use mercer_optim::smo;

use crate::MAX_CLASSES;

/// What was wrong with the input. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("{name} must be {wanted}, not {value}")]
    Setting { name: &'static str, wanted: &'static str, value: f64 },
    #[error("there are no rows to learn from")]
    NoRows,
    #[error("there are {rows} rows but {found} {what}")]
    Count { what: &'static str, rows: usize, found: usize },
    #[error("row {row}, column {column} is NaN or infinite")]
    Feature { row: usize, column: usize },
    #[error("the target of row {row} is NaN or infinite")]
    Target { row: usize },
    #[error(transparent)]
    Label(#[from] mercer_data::UnorderedLabel),
    #[error("the weight of row {row} must be a finite number of at least 0, not {value}")]
    Weight { row: usize, value: f64 },
    #[error("every row has weight 0, which leaves nothing to learn from")]
    NoWeight,
    #[error("a class weight names a label that no row has")]
    UnknownClass,
    #[error("every row has the same label, and classification needs two classes")]
    OneClass,
    #[error(
        "{classes} classes in {rows} rows are too many to train in pairs (the limit is {MAX_CLASSES}, \
         or half the rows): if the labels are quantities, use regression"
    )]
    TooManyClasses { classes: usize, rows: usize },
    #[error("ν is too large for the balance of these classes: the largest feasible ν is {largest}")]
    NuTooLarge { largest: f64 },
    #[error("the model was not fitted with probabilities")]
    NoProbabilities,
    #[error("the model was trained on {expected} columns, but the data has {found}")]
    Width { expected: usize, found: usize },
    #[error("these are not the rows, labels and weights that the model was trained on")]
    NotTrainingData,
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
