/// What was wrong with the input. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("{name} must be {wanted}, not {value}")]
    Setting { name: &'static str, wanted: &'static str, value: f64 },
    #[error("{what} needs {needs}")]
    Combination { what: &'static str, needs: &'static str },
    #[error("there are no rows to learn from")]
    NoRows,
    #[error("a matrix may have at most 2³² − 1 rows, and as many columns")]
    TooLarge,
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
        "{classes} classes in {rows} rows are too many (the limit is half the rows): if the labels \
         are quantities, use regression"
    )]
    TooManyClasses { classes: usize, rows: usize },
    #[error("the model was trained on {expected} columns, but the data has {found}")]
    Width { expected: usize, found: usize },
    #[error("these are not the rows, labels and weights that the model was trained on")]
    NotTrainingData,
    #[error("the model to start from has other classes")]
    OtherClasses,
    #[error("the numbers pass the range of f64: scale the data, or bring C nearer to 1")]
    Overflow,
    #[error("the parts of the model do not fit together")]
    Inconsistent,
}
