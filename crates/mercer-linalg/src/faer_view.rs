//! Views of faer matrices, whatever their strides.

use faer::{Mat, MatRef};

use crate::row::Layout;
use crate::view::{Either, Storage, either};
use crate::{MatrixView, Row};

pub(crate) fn row<'a>(matrix: Either<MatRef<'a, f32>, MatRef<'a, f64>>, index: usize) -> Row<'a> {
    let row = match matrix {
        Either::F32(matrix) => Either::F32(matrix.row(index)),
        Either::F64(matrix) => Either::F64(matrix.row(index)),
    };
    let contiguous =
        either!(row, row => row.try_as_row_major().map(|row| Row::from(row.as_slice())));
    contiguous.unwrap_or(Row(Layout::Strided(row)))
}

macro_rules! conversions {
    ($type:ty, $tag:ident) => {
        impl<'a> From<MatRef<'a, $type>> for MatrixView<'a> {
            fn from(matrix: MatRef<'a, $type>) -> Self {
                let storage = Storage::Strided(Either::$tag(matrix));
                Self { rows: matrix.nrows(), cols: matrix.ncols(), storage }
            }
        }

        impl<'a> From<&'a Mat<$type>> for MatrixView<'a> {
            fn from(matrix: &'a Mat<$type>) -> Self {
                matrix.as_ref().into()
            }
        }
    };
}
conversions!(f32, F32);
conversions!(f64, F64);
