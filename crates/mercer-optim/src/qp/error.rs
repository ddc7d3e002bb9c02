use std::fmt;

use mercer_factor::TooLarge;
use mercer_linalg::ShapeError;

/// Something that has a lower and an upper bound, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// An entry of x.
    Variable(usize),
    /// An entry of Ax.
    Row(usize),
}

impl fmt::Display for Constraint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(index) => write!(formatter, "variable {index}"),
            Self::Row(index) => write!(formatter, "row {index}"),
        }
    }
}

/// Why a problem cannot be posed or begun. Indices count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("{what}: expected {expected}, found {found}")]
    Size { what: &'static str, expected: usize, found: usize },
    #[error("{what} {index} is not a finite number")]
    NotFinite { what: &'static str, index: usize },
    #[error("a bound of {0} is NaN")]
    NanBound(Constraint),
    #[error(
        "P[{row}, {column}] differs from P[{column}, {row}]; give a symmetric P or one triangle"
    )]
    NotSymmetric { row: usize, column: usize },
    #[error("the quadratic term is not positive semi-definite, so the problem is not convex")]
    NotConvex,
    #[error("the tolerance must be above 0 and below 1, not {0}")]
    Tolerance(f64),
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error(transparent)]
    Shape(#[from] ShapeError),
}

pub(super) fn check_size(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if found == expected { Ok(()) } else { Err(Error::Size { what, expected, found }) }
}

pub(super) fn check_finite(what: &'static str, values: &[f64]) -> Result<(), Error> {
    let bad = values.iter().position(|value| !value.is_finite());
    bad.map_or(Ok(()), |index| Err(Error::NotFinite { what, index }))
}
