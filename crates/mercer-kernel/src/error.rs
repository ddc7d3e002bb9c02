/// Why a kernel cannot be used on some data. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("{name} must be {wanted}, not {value}")]
    Parameter { name: &'static str, wanted: &'static str, value: f64 },
    #[error("kernel values are NaN or overflow f64: scale the features, or lower the degree or γ")]
    Overflow,
    #[error(
        "a precomputed kernel needs a column for each of the {expected} training rows, but has {found}"
    )]
    PrecomputedWidth { expected: usize, found: usize },
    #[error(
        "a precomputed kernel must be symmetric, but differs from its mirror image at row {row}, column {column}"
    )]
    NotSymmetric { row: usize, column: usize },
    #[error("there are {0} rows, and the limit is 4,294,967,295")]
    TooManyRows(usize),
    #[error("a precomputed kernel cannot be part of another kernel: combine the matrices instead")]
    PrecomputedPart,
    #[error("that is over the limit of {limit} {what}")]
    TooLarge { what: &'static str, limit: usize },
    #[error("column {column} is outside the {width} that the feature map was made for")]
    OutsideMap { column: usize, width: usize },
    #[error(transparent)]
    Shape(#[from] mercer_linalg::ShapeError),
}

/// Refuses the parameter `name` unless it `holds` that its value is as `wanted`.
pub(crate) fn require(
    holds: bool,
    name: &'static str,
    wanted: &'static str,
    value: f64,
) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Parameter { name, wanted, value }) }
}
