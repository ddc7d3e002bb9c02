//! Aligns new data's columns with those that a model was trained on.
//!
//! Text with text and arrays with arrays need no choice. Between the two, someone has to say
//! whether an array's first column is index 0 or index 1.

use mercer_linalg::{Matrix, MatrixView, Pattern, Values};
use serde::{Deserialize, Serialize};

use crate::{Error, Origin};

/// The columns of the training data.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Numbering {
    pub(crate) origin: Origin,
    pub(crate) cols: usize,
}

impl Numbering {
    /// The index of an array's first column, if data of this `origin` differs in that from the
    /// training data. Unless it is `given`, it is 1, or 0 for a model of text with an index 0.
    pub(crate) fn first_index(&self, origin: Origin, given: Option<u32>) -> Option<u32> {
        match (self.origin, origin) {
            (Origin::Indexed { has_index_zero }, Origin::Array) => {
                given.or(Some(u32::from(!has_index_zero)))
            }
            (Origin::Array, Origin::Indexed { .. }) => given.or(Some(1)),
            _ => None,
        }
    }

    pub(crate) fn align(
        &self,
        matrix: Matrix,
        origin: Origin,
        first_index: Option<u32>,
    ) -> Result<Matrix, Error> {
        let found = matrix.view().cols();
        match (origin, self.first_index(origin, first_index)) {
            (Origin::Array, None) if found != self.cols => {
                Err(Error::Width { found, expected: self.cols })
            }
            (Origin::Array, Some(first)) if found + (first as usize) < self.cols => {
                Err(Error::Width { found, expected: self.cols - first as usize })
            }
            (Origin::Array, Some(first)) => Ok(index_from(matrix.view(), first)),
            (Origin::Indexed { has_index_zero: true }, Some(1)) => Err(Error::IndexZero),
            (Origin::Indexed { .. }, Some(1)) => without_column_zero(matrix),
            _ => Ok(matrix),
        }
    }
}

/// The non-zeros of `array`, with its columns numbered from `first`.
fn index_from(array: MatrixView<'_>, first: u32) -> Matrix {
    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in 0..array.rows() {
        for (column, value) in array.row(row).entries().filter(|entry| entry.1 != 0.0) {
            columns.push(column as u32 + first);
            values.push(value);
        }
        starts.push(values.len());
    }
    let cols = array.cols() + first as usize;
    Matrix::sparse(starts, columns, values, cols).expect("rows stay sorted")
}

fn without_column_zero(matrix: Matrix) -> Result<Matrix, Error> {
    let cols = matrix.view().cols().saturating_sub(1);
    let sparse = if matrix.view().is_sparse() { matrix } else { index_from(matrix.view(), 0) };
    let (pattern, values) = sparse.into_parts();
    let Pattern { starts, mut columns, .. } = pattern.expect("it was made sparse");
    for column in &mut columns {
        *column = column.checked_sub(1).ok_or(Error::IndexZero)?;
    }
    let matrix = match values {
        Values::F32(values) => Matrix::sparse(starts, columns, values, cols),
        Values::F64(values) => Matrix::sparse(starts, columns, values, cols),
    };
    Ok(matrix.expect("rows stay sorted"))
}
