use mercer_data::Labels;
use mercer_linalg::Matrix;

use crate::Place;

/// The kind of file that a data set came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Lines of `label index:value …`. The matrix is sparse, and index *i* is its column *i*.
    Libsvm {
        /// Whether the index 0 occurs.
        has_index_zero: bool,
    },
    /// The array format of MNIST.
    Idx,
    /// NumPy's array format.
    Npy,
}

/// What a data file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    /// One point a row, at least one row, and every value finite. An array of more than two
    /// dimensions is flattened after the first.
    pub features: Matrix,
    /// One label a row, where the file has labels.
    pub labels: Option<Labels>,
    /// The kind of file.
    pub format: Format,
    /// Where each row stands in the file.
    pub places: Places,
}

/// Finds a row in its file again, for a message about it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Places {
    /// (row, line) wherever a row is not on the line after the row before it. Empty for an array.
    jumps: Vec<(usize, usize)>,
}

impl Places {
    /// Where `row`, counted from 0, came from.
    pub fn of(&self, row: usize) -> Place {
        match self.jumps[..self.jumps.partition_point(|jump| jump.0 <= row)].last() {
            Some((first_row, line)) => Place::Line(line + (row - first_row)),
            None => Place::Row(row + 1),
        }
    }

    pub(crate) fn record(&mut self, row: usize, line: usize) {
        if self.jumps.last().is_none_or(|last| last.1 + (row - last.0) != line) {
            self.jumps.push((row, line));
        }
    }
}
