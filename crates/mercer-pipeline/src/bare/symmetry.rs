//! A precomputed kernel that is only nearly symmetric, as one from a GPU or an approximation is.

use mercer_linalg::{Matrix, MatrixView};

use crate::Error;

/// As a share of the largest value. More is likelier to be a mistake, such as the values between
/// two different sets of rows.
const MOST_ASYMMETRY: f64 = 1e-2;

/// Whether a fit failed for want of symmetry.
pub(super) fn is_missed_in(error: &Error) -> bool {
    use mercer_svm::Error::Kernel;
    matches!(error, Error::Svm(Kernel(mercer_kernel::Error::NotSymmetric { .. })))
}

/// (K + Kᵀ)/2, which has the same quadratic form as the square K, unless they are far apart.
pub(super) fn symmetrised(kernel: MatrixView<'_>) -> Option<Matrix> {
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
