//! A data file, as the originals understand it: a number and some features on each line.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::Path;

use mercer_io::{Cause, Dataset, Format, Places};
use mercer_linalg::Matrix;

use crate::Error;

pub(crate) struct Examples {
    /// Sparse, and index *i* is column *i*.
    pub(crate) x: Matrix,
    pub(crate) y: Vec<f64>,
    pub(crate) has_index_zero: bool,
    name: String,
    places: Places,
}

impl Examples {
    /// An empty file has no rows, and is no error here.
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        Self::of(mercer_io::read(path), path)
    }

    /// Also stores the zeros that the file spells out.
    pub(crate) fn read_keeping_zeros(path: &Path) -> Result<Self, Error> {
        Self::of(mercer_io::read_keeping_zeros(path), path)
    }

    fn of(data: Result<Dataset, mercer_io::Error>, path: &Path) -> Result<Self, Error> {
        let name = mercer_io::name_of(path);
        let data = match data {
            Err(error) if matches!(error.cause, Cause::Empty) => {
                let x = Matrix::sparse::<f64>(vec![0], vec![], vec![], 0).map_err(Error::failed)?;
                let places = Places::default();
                return Ok(Self { x, y: Vec::new(), has_index_zero: false, name, places });
            }
            data => data?,
        };
        let (Format::Libsvm { has_index_zero }, Some(labels)) = (data.format, data.labels) else {
            return Err(Error::in_file(path, "it must be LIBSVM text, with a label on each line"));
        };
        let all =
            Self { x: data.features, y: Vec::new(), has_index_zero, name, places: data.places };
        match labels.numbers() {
            Ok(y) => Ok(Self { y, ..all }),
            Err(error) => Err(all.error_at(error.row, format_args!("the label {error}"))),
        }
    }

    /// An error that names the file and the line of `row`.
    pub(crate) fn error_at(&self, row: usize, cause: impl Display) -> Error {
        Error::Failed(format!("{}, {}: {cause}", self.name, self.places.of(row)))
    }

    /// The largest index in the file, even if its value is 0.
    pub(crate) fn largest_index(&self) -> usize {
        self.x.view().cols().saturating_sub(1)
    }
}

/// The classes in the order of a model file: by first appearance, except that −1, +1 is +1, −1.
pub(crate) fn classes_in_order(labels: &[i32]) -> Vec<i32> {
    let mut seen = HashSet::new();
    let classes: Vec<i32> = labels.iter().copied().filter(|&label| seen.insert(label)).collect();
    if classes == [-1, 1] { vec![1, -1] } else { classes }
}
