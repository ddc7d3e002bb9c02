//! Rows with their labels, from a matrix or from a table.

use std::sync::Arc;

use mercer_data::{Labels, SplitConstraints};
use mercer_table::Typed;

use crate::{Error, Examples, Features};

#[derive(Clone, Debug)]
pub(crate) enum Raw {
    Matrix(Features),
    /// Each fold encodes it anew, so it is shared and not consumed.
    Table(Arc<Typed>),
}

/// What a model is trained or scored on: [`Examples`], or a table.
#[derive(Clone, Debug)]
pub struct Data {
    pub(crate) raw: Raw,
    pub(crate) labels: Labels,
    pub(crate) weights: Option<Vec<f64>>,
    pub(crate) ties: SplitConstraints,
}

impl From<Examples> for Data {
    fn from(Examples { features, labels, weights }: Examples) -> Self {
        Self { raw: Raw::Matrix(features), labels, weights, ties: SplitConstraints::default() }
    }
}

impl From<Typed> for Data {
    fn from(mut table: Typed) -> Self {
        let (labels, weights) = (table.labels.take().unwrap_or_default(), table.weights.take());
        let ties = std::mem::take(&mut table.ties);
        Self { raw: Raw::Table(Arc::new(table)), labels, weights, ties }
    }
}

impl Data {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        match &self.raw {
            Raw::Matrix(features) => features.matrix.view().rows(),
            Raw::Table(table) => table.rows(),
        }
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
        count(self.ties.groups.as_ref().map_or(rows, Vec::len), "groups")?;
        count(self.ties.times.as_ref().map_or(rows, Vec::len), "times")?;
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
