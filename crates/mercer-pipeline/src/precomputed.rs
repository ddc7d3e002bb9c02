//! Precomputed kernels, from the form that files have to the one that the solver takes.
//!
//! In LIBSVM text a training row starts with `0:serial`, and index *j* holds the kernel's value
//! against the row with serial *j*. The rows may be any subset in any order. The solver wants
//! column *j* to be the value against training row *j*.

use mercer_linalg::{Matrix, MatrixView};
use serde::{Deserialize, Serialize};

use crate::{Error, Origin};

/// The serial number of each training row, less 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Serials(Vec<u32>);

impl Serials {
    /// Those of a square array.
    pub(crate) fn in_order(rows: usize) -> Self {
        Self((0..rows as u32).collect())
    }

    /// Whether an array of this width is as the solver takes it.
    pub(crate) fn are_columns(&self, cols: usize) -> bool {
        self.0.iter().copied().eq(0..cols as u32)
    }

    pub(crate) fn of(view: MatrixView<'_>, origin: Origin) -> Result<Self, Error> {
        let (rows, cols) = (view.rows(), view.cols());
        if origin == Origin::Array {
            let serials = (rows == cols).then(|| Self::in_order(rows));
            return serials.ok_or(Error::NotSquare { rows, cols });
        }
        let serial = |row| match view.row(row).get(0) {
            serial if serial.fract() == 0.0 && (1.0..cols as f64).contains(&serial) => {
                Ok(serial as u32 - 1)
            }
            _ => Err(Error::Serial { row, largest: cols.saturating_sub(1) }),
        };
        (0..rows).map(serial).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn gather(&self, matrix: Matrix, origin: Origin) -> Result<Matrix, Error> {
        let view = matrix.view();
        let first = usize::from(origin != Origin::Array);
        let found = view.cols().saturating_sub(first);
        let expected = self.0.iter().max().map_or(0, |&last| last as usize + 1);
        let in_order = self.are_columns(self.0.len());
        if found < expected || (first == 0 && in_order && found > expected) {
            return Err(Error::KernelWidth { found, expected });
        } else if first == 0 && in_order {
            return Ok(matrix);
        }
        // A short file of nearly empty rows must not ask for a huge matrix.
        let cells = view.rows().saturating_mul(self.0.len());
        if cells > (1 << 26) && cells / 100 > view.stored() {
            return Err(Error::SparseKernel);
        }
        let mut values = Vec::with_capacity(cells);
        for row in (0..view.rows()).map(|row| view.row(row)) {
            values.extend(self.0.iter().map(|&serial| row.get(serial as usize + first)));
        }
        Ok(Matrix::dense(values, view.rows(), self.0.len()).expect("a value for each cell"))
    }
}

/// (K + Kᵀ)/2, which has the same quadratic form as the square K, if K is nearly symmetric, as one
/// from a GPU or an approximation is.
pub(crate) fn symmetrised(kernel: MatrixView<'_>) -> Option<Matrix> {
    /// As a share of the largest value. More is likelier to be a mistake, such as the values between
    /// two different sets of rows.
    const MOST_ASYMMETRY: f64 = 1e-2;
    let (order, mut largest, mut widest) = (kernel.rows(), 0.0f64, 0.0f64);
    let mut means = Vec::with_capacity(order * order);
    for row in 0..order {
        means.extend((0..order).map(|column| {
            let (value, mirror) = (kernel.row(row).get(column), kernel.row(column).get(row));
            (largest, widest) = (largest.max(value.abs()), widest.max((value - mirror).abs()));
            value.midpoint(mirror)
        }));
    }
    let is_near = widest <= MOST_ASYMMETRY * largest;
    is_near.then(|| Matrix::dense(means, order, order).expect("a value for each cell"))
}
