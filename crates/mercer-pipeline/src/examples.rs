//! Data as the user gave it.

use mercer_data::Labels;
use mercer_linalg::Matrix;
use serde::{Deserialize, Serialize};

use crate::Error;

/// What the columns of a matrix stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// An array: every matrix has the same columns.
    Array,
    /// LIBSVM text: column *i* is index *i*, and any matrix may be wider or narrower than another.
    Indexed {
        /// Whether the index 0 occurs.
        has_index_zero: bool,
    },
}

/// Unscaled features, one point a row.
#[derive(Clone, Debug)]
pub struct Features {
    /// The values.
    pub matrix: Matrix,
    /// What the columns stand for.
    pub origin: Origin,
    /// Where a model and its data differ in origin: whether an array's first column is index 0,
    /// not 1. If unset, it is index 1 unless the model was trained on text with an index 0.
    pub zero_based: Option<bool>,
}

impl Features {
    /// The columns of an array.
    pub fn array(matrix: Matrix) -> Self {
        Self { matrix, origin: Origin::Array, zero_based: None }
    }
}

/// Features with their labels.
#[derive(Clone, Debug)]
pub struct Examples {
    /// One point a row.
    pub features: Features,
    /// One label a row.
    pub labels: Labels,
    /// How many times each row counts in training. Once, if unset.
    pub weights: Option<Vec<f64>>,
}

impl Examples {
    /// Rows that each count once.
    pub fn new(features: Features, labels: Labels) -> Self {
        Self { features, labels, weights: None }
    }

    pub(crate) fn rows(&self) -> usize {
        self.features.matrix.view().rows()
    }

    /// The rows that count.
    pub(crate) fn present_rows(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.rows())
            .filter(|&row| self.weights.as_ref().is_none_or(|weights| weights[row] > 0.0))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let rows = self.rows();
        let count = |found, what| {
            if found == rows { Ok(()) } else { Err(Error::Count { rows, found, what }) }
        };
        count(self.labels.len(), "labels")?;
        if let Some(weights) = &self.weights {
            count(weights.len(), "weights")?;
            if let Some(row) =
                weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight))
            {
                return Err(Error::Weight { row, weight: weights[row] });
            }
        }
        self.present_rows().next().map(drop).ok_or(Error::NoRows)
    }
}

/// Makes `absent` rows weigh nothing. They stay in the matrix, so every row keeps its number.
pub(crate) fn leave_out(weights: &mut Option<Vec<f64>>, absent: &[usize], rows: usize) {
    for &row in absent {
        if let Some(weight) = weights.get_or_insert_with(|| vec![1.0; rows]).get_mut(row) {
            *weight = 0.0;
        }
    }
}
