//! Views of faer matrices.

use faer::Mat;
use mercer_linalg::MatrixView;

#[test]
fn a_matrix_and_its_transpose_give_their_rows() {
    let matrix = Mat::from_fn(3, 2, |row, column| (10 * row + column) as f64);
    let entries = |view: MatrixView, row| view.row(row).entries().collect::<Vec<_>>();
    assert_eq!(entries((&matrix).into(), 2), [(0, 20.0), (1, 21.0)]);
    assert_eq!(entries(matrix.transpose().into(), 1), [(0, 1.0), (1, 11.0), (2, 21.0)]);
}
