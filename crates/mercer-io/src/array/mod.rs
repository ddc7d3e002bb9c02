//! Binary arrays. A format only parses its header; the values after it are read here.

mod element;
pub(crate) mod idx;
pub(crate) mod npy;

use std::io::{self, Read};

use mercer_linalg::{Element, Matrix};

use self::element::{ElementType, Kind};
use crate::{Cause, Labels, Place, Result, Source};

const CHUNK_BYTES: usize = 1 << 18;

/// An array whose header has been read.
pub(crate) struct Array<'a> {
    source: Source<'a>,
    element: ElementType,
    pub(crate) shape: Vec<usize>,
    /// Whether the first index varies fastest.
    fortran_order: bool,
}

impl Array<'_> {
    pub(crate) fn into_matrix(self) -> Result<Matrix> {
        let matrix = match self.element.kind {
            Kind::Bytes | Kind::Unicode => return Err(Cause::ElementType("text".into()).into()),
            _ if self.element.fits_f32() => self.read_matrix::<f32>()?,
            _ => self.read_matrix::<f64>()?,
        };
        match matrix.view().find_non_finite() {
            None => Ok(matrix),
            Some((row, column)) => {
                let value = matrix.view().row(row).get(column);
                Err(Cause::NotFiniteInColumn { column: column + 1, value }.at(Place::Row(row + 1)))
            }
        }
    }

    pub(crate) fn into_labels(mut self) -> Result<Labels> {
        if self.rows_and_cols()?.1 != 1 {
            return Err(Cause::NotAVector.into());
        }
        let (element, mut labels) = (self.element, Labels::default());
        self.for_each_chunk(|chunk| {
            for bytes in chunk.chunks_exact(element.size) {
                let place = Place::Row(labels.len() + 1);
                labels.push(&element.to_text(bytes).map_err(|cause| cause.at(place))?);
            }
            Ok(())
        })?;
        Ok(labels)
    }

    fn rows_and_cols(&self) -> Result<(usize, usize), Cause> {
        let &rows = self.shape.first().ok_or(Cause::Header("the array has no dimensions"))?;
        match self.shape.iter().try_fold(1usize, |count, &length| count.checked_mul(length)) {
            Some(0) => Err(Cause::Empty),
            Some(count) if count / rows <= u32::MAX as usize => Ok((rows, count / rows)),
            _ => Err(Cause::Header("its shape is impossibly large")),
        }
    }

    fn read_matrix<T: Element>(mut self) -> Result<Matrix> {
        let (rows, cols) = self.rows_and_cols()?;
        // It grows with the data that arrives, because the header may lie.
        let (element, mut values) = (self.element, Vec::<T>::new());
        self.for_each_chunk(|chunk| {
            element.decode(chunk, &mut values);
            Ok(())
        })?;
        values.shrink_to_fit();
        if self.fortran_order {
            values = to_row_order(&values, &self.shape);
        }
        Ok(Matrix::dense(values, rows, cols).expect("the values were counted"))
    }

    /// Visits exactly the bytes that the header promises, in pieces of whole elements.
    fn for_each_chunk(&mut self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (rows, cols) = self.rows_and_cols()?;
        let (promised, size) = (rows * cols, self.element.size);
        let (mut found, mut chunk) = (0, Vec::with_capacity(CHUNK_BYTES));
        while found < promised {
            let wanted = (promised - found).min(CHUNK_BYTES / size) * size;
            chunk.clear();
            found += self.source.by_ref().take(wanted as u64).read_to_end(&mut chunk)? / size;
            if chunk.len() < wanted {
                return Err(Cause::CutShort { promised, found }.into());
            }
            visit(&chunk)?;
        }
        // Reading to the end also makes a decompressor check its sum.
        match self.source.read(&mut [0])? {
            0 => Ok(()),
            _ => Err(Cause::Trailing(promised).into()),
        }
    }
}

fn to_row_order<T: Copy>(values: &[T], shape: &[usize]) -> Vec<T> {
    let (mut column_starts, mut stride) = (vec![0], shape[0]);
    for &length in &shape[1..] {
        let along = |&start| (0..length).map(move |index| start + index * stride);
        column_starts = column_starts.iter().flat_map(along).collect();
        stride *= length;
    }
    let mut ordered = Vec::with_capacity(values.len());
    for row in 0..shape[0] {
        ordered.extend(column_starts.iter().map(|start| values[start + row]));
    }
    ordered
}

fn read_header_bytes(source: &mut Source<'_>, bytes: &mut [u8]) -> Result<()> {
    source.read_exact(bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Cause::Header("it is cut short").into(),
        _ => error.into(),
    })
}
