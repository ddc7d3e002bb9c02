//! A data file, as the originals understand it: a number and some features on each line.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use mercer_io::{Cause, Dataset, Format, Places};
use mercer_linalg::{Matrix, MatrixView};
use mercer_store::Output;

use super::decimal::g;
use super::program::Console;
use super::{flags, output};
use crate::Error;

pub(crate) struct Examples {
    /// Sparse, and index *i* is column *i*.
    pub(crate) x: Matrix,
    pub(crate) y: Vec<f64>,
    pub(crate) has_index_zero: bool,
    name: String,
    places: Places,
}

/// Some rows, and their labels.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub(crate) x: MatrixView<'a>,
    pub(crate) y: &'a [f64],
}

impl Examples {
    /// Reads the first of a training program's `files`, once any model is known to be writable.
    pub(crate) fn for_training(
        files: &[PathBuf],
        writes_model: bool,
        console: &mut Console<'_>,
    ) -> Result<(Self, Option<Output>), Error> {
        let path = files.first().ok_or(Error::Usage(String::new()))?;
        flags::warn_of_extra(files.get(2..).unwrap_or_default(), console)?;
        let mut default = path.file_name().unwrap_or_default().to_owned();
        default.push(".model");
        let model = files.get(1).map_or(default.as_ref(), PathBuf::as_path);
        let output = writes_model.then(|| output::check(model, &[path])).transpose()?;
        let data = Self::of(mercer_io::read(path), path)?;
        if data.y.is_empty() {
            return Err(output::error_in(path, "it holds no data"));
        }
        Ok((data, output))
    }

    /// What reading `path` gave. An empty file has no rows, and is no error here.
    pub(crate) fn of(data: Result<Dataset, mercer_io::Error>, path: &Path) -> Result<Self, Error> {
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
            let cause = "it must be LIBSVM text, with a label on each line";
            return Err(output::error_in(path, cause));
        };
        let Dataset { features: x, places, .. } = data;
        let mut all = Self { x, y: Vec::new(), has_index_zero, name, places };
        let refuse = |row, error| all.error_at(row, format_args!("the label {error}"));
        all.y = labels.numbers().map_err(|error| refuse(error.row, error))?;
        Ok(all)
    }

    pub(crate) fn rows(&self) -> Rows<'_> {
        Rows { x: self.x.view(), y: &self.y }
    }

    /// Refuses labels that cannot be classes. `regression` is the `-s` to suggest for fractions.
    pub(crate) fn check_labels(&self, regression: i32, log: &mut Console<'_>) -> Result<(), Error> {
        if let Some(row) = self.y.iter().position(|&y| f64::from(y as i32) != y.trunc()) {
            return Err(self.error_at(row, "a class label must lie between -2^31 and 2^31"));
        } else if let Some(&label) = self.y.iter().find(|label| label.fract() != 0.0) {
            let taken = format!("the label {} is taken as class {}", g(label), label as i32);
            writeln!(log.err, "WARNING: {taken}; -s {regression} is regression")?;
        }
        Ok(())
    }

    /// LIBLINEAR's model file has no place for the weight of index 0.
    pub(crate) fn refuse_index_zero(&self) -> Result<(), Error> {
        if !self.has_index_zero {
            return Ok(());
        }
        let (x, cause) = (self.x.view(), "LIBLINEAR's indices start at 1, not 0");
        match (0..x.rows()).find(|&row| x.row(row).get(0) != 0.0) {
            Some(row) => Err(self.error_at(row, cause)),
            None => Err(Error::Failed(format!("{}: {cause}", self.name))),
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

/// A model file holds only whole labels, and the originals cut off any fraction.
pub(crate) fn whole_labels(y: &[f64]) -> Vec<i32> {
    y.iter().map(|&label| label as i32).collect()
}

/// The classes in the order of a model file: by first appearance, except that −1, +1 is +1, −1.
pub(crate) fn classes_in_order(labels: &[i32]) -> Vec<i32> {
    let mut seen = HashSet::new();
    let classes: Vec<i32> = labels.iter().copied().filter(|&label| seen.insert(label)).collect();
    if classes == [-1, 1] { vec![1, -1] } else { classes }
}
