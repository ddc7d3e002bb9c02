//! Rows from faer matrices.
#![cfg(feature = "faer")]

use faer::Mat;
use mercer_linalg::{IntoMatrix, Matrix};

#[test]
fn a_matrix_and_its_transpose_give_their_rows() {
    let matrix = Mat::from_fn(3, 2, |row, column| (10 * row + column) as f64);
    let rows = Matrix::dense(vec![0.0, 1.0, 10.0, 11.0, 20.0, 21.0], 3, 2);
    let columns = Matrix::dense(vec![0.0, 10.0, 20.0, 1.0, 11.0, 21.0], 2, 3);
    assert_eq!((&matrix).into_matrix().map(|x| x.into_owned()), rows);
    assert_eq!(matrix.transpose().into_matrix().map(|x| x.into_owned()), columns);
}
