//! Data as the user gave it.

use std::sync::Arc;

use mercer_data::input::check_length;
use mercer_data::{Labels, SplitConstraints};
use mercer_linalg::Matrix;
use mercer_table::Typed;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::encoded::present_rows;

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
pub enum Features {
    /// Numbers, with what their columns stand for.
    Matrix(Matrix, Origin),
    /// Typed columns. Each fold encodes them anew, so they are shared.
    Table(Arc<Typed>),
}

impl Features {
    /// The columns of an array.
    pub fn array(matrix: Matrix) -> Self {
        Self::Matrix(matrix, Origin::Array)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::Matrix(matrix, _) => matrix.view().rows(),
            Self::Table(table) => table.rows(),
        }
    }
}

impl From<Typed> for Features {
    fn from(table: Typed) -> Self {
        Self::Table(Arc::new(table))
    }
}

/// Features with their labels.
#[derive(Clone, Debug)]
pub struct Examples {
    /// One point a row.
    pub features: Features,
    /// One label a row.
    pub labels: Labels,
    /// Sample weights: how many times each row counts in training. Once, if unset.
    pub weights: Option<Vec<f64>>,
    /// The groups and times that splits must respect.
    pub constraints: SplitConstraints,
}

impl Examples {
    /// Rows that each count once.
    pub fn new(features: Features, labels: Labels) -> Self {
        Self { features, labels, weights: None, constraints: SplitConstraints::default() }
    }

    /// Returns the rows whose weight is above 0.
    pub(crate) fn check(&self) -> Result<Vec<usize>, Error> {
        let (rows, SplitConstraints { groups, times }) = (self.features.rows(), &self.constraints);
        check_length(rows, "labels", self.labels.len())?;
        check_length(rows, "groups", groups.as_ref().map_or(rows, Vec::len))?;
        check_length(rows, "times", times.as_ref().map_or(rows, Vec::len))?;
        if let Some(weights) = &self.weights {
            check_length(rows, "weights", weights.len())?;
            if let Some(row) = weights.iter().position(|it| !(0.0..f64::INFINITY).contains(it)) {
                return Err(Error::Weight { row, weight: weights[row] });
            }
        }
        let present = present_rows(rows, self.weights.as_deref());
        if present.is_empty() { Err(Error::NoRows) } else { Ok(present) }
    }
}

impl From<Typed> for Examples {
    fn from(mut table: Typed) -> Self {
        let (labels, weights) = (table.labels.take().unwrap_or_default(), table.weights.take());
        let constraints = std::mem::take(&mut table.constraints);
        Self { features: table.into(), labels, weights, constraints }
    }
}
