//! Rows with their classes, checked once.
//!
//! Two classes have one machine, in which the later class is positive. More have one each:
//! one-vs-rest.

use std::ops::Range;

use mercer_data::Classes;
use mercer_data::input::{check_class_count, check_count};
use mercer_linalg::MatrixView;

use crate::Error;

/// The classes that have a machine, out of `classes`.
pub(crate) fn positive_classes(classes: usize) -> Range<usize> {
    usize::from(classes == 2)..classes
}

/// A training set.
pub struct Examples {
    /// The rows of a pass, in order.
    pub(crate) rows: Vec<u32>,
    /// The class number of each of those, by row of the whole matrix.
    pub(crate) classes: Vec<u32>,
    /// The sample weights, by the same rows. Empty if all are 1.
    pub(crate) weights: Vec<f64>,
}

impl Examples {
    /// Finds the classes among `rows`, or among all the rows.
    pub(crate) fn with_classes<L: PartialOrd + Clone>(
        x: MatrixView<'_>,
        labels: &[L],
        rows: Option<&[usize]>,
    ) -> Result<(Self, Classes<L>), Error> {
        let rows = rows_of(x, labels.len(), rows)?;
        let classes =
            Classes::to_learn(rows.iter().map(|&row| (row as usize, &labels[row as usize])))?;
        check_class_count(classes.labels().len(), rows.len())?;
        Ok((Self::numbered(&classes, labels, rows)?, classes))
    }

    /// For classes that are known already.
    pub(crate) fn of<L: PartialOrd + Clone>(
        classes: &Classes<L>,
        x: MatrixView<'_>,
        labels: &[L],
        rows: Option<&[usize]>,
    ) -> Result<Self, Error> {
        Self::numbered(classes, labels, rows_of(x, labels.len(), rows)?)
    }

    fn numbered<L: PartialOrd + Clone>(
        known: &Classes<L>,
        labels: &[L],
        rows: Vec<u32>,
    ) -> Result<Self, Error> {
        let mut classes = vec![0; labels.len()];
        for row in rows.iter().map(|&row| row as usize) {
            classes[row] = known.index_of(&labels[row]).ok_or(Error::UnknownLabel { row })? as u32;
        }
        Ok(Self { rows, classes, weights: Vec::new() })
    }

    /// y of `row`, in the machine for the class `positive`.
    #[inline(always)]
    pub(crate) fn sign(&self, row: u32, positive: usize) -> f64 {
        if self.classes[row as usize] as usize == positive { 1.0 } else { -1.0 }
    }

    #[inline(always)]
    pub(crate) fn weight(&self, row: u32) -> f64 {
        self.weights.get(row as usize).copied().unwrap_or(1.0)
    }

    /// What a mistake on `row` adds to b, at rate 1.
    pub(crate) fn step(&self, row: u32, positive: usize) -> f64 {
        self.sign(row, positive) * self.weight(row)
    }
}

fn rows_of(x: MatrixView<'_>, labels: usize, rows: Option<&[usize]>) -> Result<Vec<u32>, Error> {
    check_count(x, "labels", labels)?;
    let all = all_rows(x)?;
    let Some(rows) = rows else { return Ok(all) };
    rows.iter().map(|&row| all.get(row).copied().ok_or(Error::NoSuchRow(row))).collect()
}

pub(crate) fn all_rows(x: MatrixView<'_>) -> Result<Vec<u32>, Error> {
    let count = u32::try_from(x.rows()).map_err(|_| mercer_kernel::Error::TooManyRows(x.rows()))?;
    Ok((0..count).collect())
}
