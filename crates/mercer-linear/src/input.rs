//! Checks on the data, made once at the door.

use mercer_linalg::MatrixView;

use crate::Error;

pub(crate) fn check_count(
    x: MatrixView<'_>,
    what: &'static str,
    found: usize,
) -> Result<(), Error> {
    if found == x.rows() { Ok(()) } else { Err(Error::Count { what, rows: x.rows(), found }) }
}

pub(crate) fn check_features(x: MatrixView<'_>) -> Result<(), Error> {
    x.find_non_finite().map_or(Ok(()), |(row, column)| Err(Error::Feature { row, column }))
}

/// The rows whose weight is above 0. The others are as if absent.
pub(crate) fn kept_rows(x: MatrixView<'_>, weights: &[f64]) -> Result<Vec<usize>, Error> {
    check_count(x, "weights", weights.len())?;
    u32::try_from(x.rows().max(x.cols())).map_err(|_| Error::TooLarge)?;
    if let Some(row) = weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
        return Err(Error::Weight { row, value: weights[row] });
    }
    let rows: Vec<_> = (0..x.rows()).filter(|&row| weights[row] > 0.0).collect();
    match (x.rows(), rows.len()) {
        (0, _) => Err(Error::NoRows),
        (_, 0) => Err(Error::NoWeight),
        _ => Ok(rows),
    }
}
