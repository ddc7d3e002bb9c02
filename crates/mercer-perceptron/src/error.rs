/// What was wrong with the input. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("the rate must be above 0 and at most 1, not {0}")]
    Rate(f64),
    #[error("there are no rows to learn from")]
    NoRows,
    #[error("there are {rows} rows but {labels} labels")]
    Count { rows: usize, labels: usize },
    #[error("there is no row {0}")]
    NoSuchRow(usize),
    #[error("row {row}, column {column} is NaN or infinite")]
    Feature { row: usize, column: usize },
    #[error("scores could overflow f64: scale the features")]
    Overflow,
    #[error(transparent)]
    Label(#[from] mercer_data::UnorderedLabel),
    #[error("the label of row {row} is not one of the classes")]
    UnknownLabel { row: usize },
    #[error("classification needs two classes, and there is only one label")]
    OneClass,
    #[error(
        "{classes} classes in {rows} rows are too many (the limit is half the rows): if the labels \
         are quantities, use regression"
    )]
    TooManyClasses { classes: usize, rows: usize },
    #[error("there is no memory for {columns} weights in each of {machines} machines")]
    TooManyWeights { columns: usize, machines: usize },
    #[error("the model was trained on {expected} columns, but the data has {found}")]
    Width { expected: usize, found: usize },
    #[error("these are not the rows that the model was trained on")]
    NotTrainingData,
    #[error(transparent)]
    Kernel(#[from] mercer_kernel::Error),
}
