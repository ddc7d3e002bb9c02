//! Columns that lie far from the origin, as timestamps do, under the linear kernel.
//!
//! There x·z rounds away the differences between rows. But where Σc = 0, as in an SVM with an
//! intercept, w = Σ cⱼzⱼ is also Σ cⱼ(zⱼ − m) for any m. And values within a factor of 2 of one
//! another subtract with no rounding (Sterbenz's lemma), so the translated problem is the same one.

use mercer_linalg::{CowMatrix, Matrix, MatrixView};

use crate::{Kernel, StandardKernel};

/// Nearer to 0 than this, a column costs few digits.
const FAR: f64 = 1e4;

/// `x` less its first row in the columns that lie far from the origin, if `kernel` is linear and
/// there are any. A column that does so in `x` does so in any subset of its rows.
pub fn translated<'a>(kernel: &dyn Kernel, x: MatrixView<'a>) -> CowMatrix<'a> {
    let origin =
        if kernel.standard() == Some(StandardKernel::Linear) { origin(x) } else { Vec::new() };
    if origin.is_empty() {
        return CowMatrix::Borrowed(x);
    }
    let (mut starts, mut columns, mut values) =
        (vec![0], Vec::new(), Vec::with_capacity(x.stored()));
    for row in 0..x.rows() {
        let mut far = origin.iter().peekable();
        x.row(row).for_each(|column, value| {
            values.push(value - far.next_if(|far| far.0 == column).map_or(0.0, |far| far.1));
            columns.extend(x.is_sparse().then_some(column as u32));
        });
        starts.push(values.len());
    }
    let matrix = match x.is_sparse() {
        true => Matrix::sparse(starts, columns, values, x.cols()),
        false => Matrix::dense(values, x.rows(), x.cols()),
    };
    CowMatrix::Owned(matrix.expect("it has the shape of `x`"))
}

/// The first row's entries in the columns that lie far from the origin.
fn origin(x: MatrixView<'_>) -> Vec<(usize, f64)> {
    let is_far = |&(column, first): &(usize, f64)| {
        let mut sizes = (0..x.rows()).map(|row| x.row(row).get(column) * first.signum());
        let (mut least, mut most) = (f64::INFINITY, 0.0f64);
        sizes.all(|size| {
            (least, most) = (least.min(size), most.max(size));
            least >= FAR && most <= 2.0 * least
        })
    };
    (0..x.rows().min(1)).flat_map(|row| x.row(row).entries()).filter(is_far).collect()
}
