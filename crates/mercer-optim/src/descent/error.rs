/// Why a descent could not begin, or a step be taken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("the settings need {0}")]
    Settings(&'static str),
    #[error("{what} has {found} entries, but {expected} are needed")]
    Length { what: &'static str, found: usize, expected: usize },
    #[error("entry {0} of the point is NaN or infinite")]
    Point(usize),
    #[error("the bounds of variable {0} are crossed or NaN, or leave it no finite value")]
    Bounds(usize),
    #[error(
        "the rows must rise strictly and lie within the table; add up a repeated row's gradients"
    )]
    Rows,
    #[error("{0} rescales each coordinate, so it keeps only to a box; use `Descent::line_search`")]
    NeedsBox(&'static str),
    #[error("the function is NaN or infinite beside the point, in coordinate {0}")]
    NotFinite(usize),
}

pub(super) fn require(holds: bool, need: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Settings(need)) }
}

pub(super) fn require_length(
    what: &'static str,
    found: usize,
    expected: usize,
) -> Result<(), Error> {
    if found == expected { Ok(()) } else { Err(Error::Length { what, found, expected }) }
}

pub(super) fn require_start(x: &[f64]) -> Result<(), Error> {
    x.iter().position(|x| !x.is_finite()).map_or(Ok(()), |index| Err(Error::Point(index)))
}

/// Whether `value` is finite and at least 0.
pub(super) fn is_size(value: f64) -> bool {
    (0.0..f64::INFINITY).contains(&value)
}
