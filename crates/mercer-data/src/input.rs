//! Checks on data and settings, which every model makes once, before it starts.

use mercer_linalg::{CowMatrix, IntoMatrix, MatrixView, ShapeError};

use crate::UnorderedLabel;

/// What was wrong with a model's data or settings. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum InputError {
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
    Label(#[from] UnorderedLabel),
    #[error("the weight of row {row} must be a finite number of at least 0, not {value}")]
    Weight { row: usize, value: f64 },
    #[error("every row has weight 0, which leaves nothing to learn from")]
    NoWeight,
    #[error("a class weight names a label that no row has")]
    UnknownClass,
    #[error("there is only one label, and classification needs two classes")]
    OneClass,
    #[error(
        "{classes} classes in {rows} rows are too many (the limit is half the rows): if the labels \
         are quantities, use regression"
    )]
    TooManyClasses { classes: usize, rows: usize },
    #[error("{classes} classes need {expected} {what}, not {found}")]
    PerClass { what: &'static str, classes: usize, expected: usize, found: usize },
    #[error("the model was trained on {expected} columns, but the data has {found}")]
    Width { expected: usize, found: usize },
    #[error(transparent)]
    Shape(#[from] ShapeError),
    #[error("cross-validation needs at least two rows, groups or times to split")]
    NoSplit,
}

/// The rows of whatever a user passes.
pub fn rows<'a>(x: impl IntoMatrix<'a>) -> Result<CowMatrix<'a>, InputError> {
    Ok(x.into_matrix()?)
}

/// Refuses the setting `name` unless it `holds` that its value is as `wanted`.
pub fn require(
    holds: bool,
    name: &'static str,
    wanted: &'static str,
    value: f64,
) -> Result<(), InputError> {
    if holds { Ok(()) } else { Err(InputError::Setting { name, wanted, value }) }
}

/// Refuses a setting unless it is finite and above 0.
pub fn require_positive(name: &'static str, value: f64) -> Result<(), InputError> {
    require(value > 0.0 && value.is_finite(), name, "a finite number above 0", value)
}

/// Refuses a setting unless it is finite and at least 0.
pub fn require_size(name: &'static str, value: f64) -> Result<(), InputError> {
    require(value >= 0.0 && value.is_finite(), name, "a finite number of at least 0", value)
}

/// Refuses a setting unless it is above 0 and at most 1.
pub fn require_share(name: &'static str, value: f64) -> Result<(), InputError> {
    require(value > 0.0 && value <= 1.0, name, "above 0 and at most 1", value)
}

/// Refuses a list of `what` unless it has one for each row.
pub fn check_count(x: MatrixView<'_>, what: &'static str, found: usize) -> Result<(), InputError> {
    check_length(x.rows(), what, found)
}

/// The same, given only the number of `rows`.
pub fn check_length(rows: usize, what: &'static str, found: usize) -> Result<(), InputError> {
    if found == rows { Ok(()) } else { Err(InputError::Count { what, rows, found }) }
}

/// Refuses NaN and infinity, even in a row of weight 0.
pub fn check_features(x: MatrixView<'_>) -> Result<(), InputError> {
    x.find_non_finite().map_or(Ok(()), |(row, column)| Err(InputError::Feature { row, column }))
}

/// The rows whose weight is above 0. The others are as if absent.
pub fn kept_rows(x: MatrixView<'_>, weights: &[f64]) -> Result<Vec<usize>, InputError> {
    check_count(x, "weights", weights.len())?;
    if let Some(row) = weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
        return Err(InputError::Weight { row, value: weights[row] });
    }
    let rows: Vec<_> = (0..x.rows()).filter(|&row| weights[row] > 0.0).collect();
    match (x.rows(), rows.len()) {
        (0, _) => Err(InputError::NoRows),
        (_, 0) => Err(InputError::NoWeight),
        _ => Ok(rows),
    }
}

/// The [`kept_rows`] of a regression, whose targets must be finite.
pub fn rows_with_targets(
    x: MatrixView<'_>,
    targets: &[f64],
    weights: &[f64],
) -> Result<Vec<usize>, InputError> {
    check_count(x, "targets", targets.len())?;
    let rows = kept_rows(x, weights)?;
    match rows.iter().find(|&&row| !targets[row].is_finite()) {
        Some(&row) => Err(InputError::Target { row }),
        None => Ok(rows),
    }
}

/// Refuses so many classes in so many rows that the labels are more likely quantities.
pub fn check_class_count(classes: usize, rows: usize) -> Result<(), InputError> {
    /// Up to this many rows, each may be a class of its own.
    const TOY_ROWS: usize = 20;
    let is_like_regression = rows > TOY_ROWS && 2 * classes > rows;
    if is_like_regression { Err(InputError::TooManyClasses { classes, rows }) } else { Ok(()) }
}

/// The width of dense rows, if there are any. Sparse rows may have any width.
pub fn dense_width(x: MatrixView<'_>) -> Option<usize> {
    (!x.is_sparse() && x.rows() > 0).then_some(x.cols())
}

/// Refuses rows whose [`dense_width`] is not the one that a model was `trained_on`.
pub fn check_width(trained_on: Option<usize>, x: MatrixView<'_>) -> Result<(), InputError> {
    match (trained_on, dense_width(x)) {
        (Some(expected), Some(found)) if found != expected => {
            Err(InputError::Width { expected, found })
        }
        _ => Ok(()),
    }
}
