//! Checks on the data, made once at the door.

use mercer_linalg::MatrixView;

use crate::Error;

pub(crate) fn check_features(x: MatrixView<'_>) -> Result<(), Error> {
    u32::try_from(x.rows()).map_err(|_| mercer_kernel::Error::TooManyRows(x.rows()))?;
    x.find_non_finite().map_or(Ok(()), |(row, column)| Err(Error::Feature { row, column }))
}

pub(crate) fn check_count(
    x: MatrixView<'_>,
    what: &'static str,
    found: usize,
) -> Result<(), Error> {
    if found == x.rows() { Ok(()) } else { Err(Error::Count { what, rows: x.rows(), found }) }
}

/// The rows whose weight is above 0, each with its weight. The others are as if absent.
pub(crate) fn weighted_rows(
    x: MatrixView<'_>,
    weights: &[f64],
) -> Result<Vec<(usize, f64)>, Error> {
    check_count(x, "weights", weights.len())?;
    if let Some(row) = weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
        return Err(Error::Weight { row, value: weights[row] });
    }
    let rows: Vec<_> =
        weights.iter().copied().enumerate().filter(|&(_, weight)| weight > 0.0).collect();
    match (x.rows(), rows.len()) {
        (0, _) => Err(Error::NoRows),
        (_, 0) => Err(Error::NoWeight),
        _ => Ok(rows),
    }
}
