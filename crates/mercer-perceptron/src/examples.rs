//! Rows with their classes, checked once at the door.
//!
//! Two classes have one machine, in which the later class is positive. More have one each, against
//! all the rest.

use std::ops::Range;

use mercer_data::Classes;
use mercer_linalg::MatrixView;

use crate::Error;

/// Up to this many rows, each may be a class of its own.
const TOY_ROWS: usize = 20;

/// The classes that have a machine, out of `classes`.
pub(crate) fn positive_classes(classes: usize) -> Range<usize> {
    usize::from(classes == 2)..classes
}

pub(crate) struct Examples {
    /// The rows of a pass, in order.
    pub(crate) rows: Vec<u32>,
    /// The class number of each of those, by row of the whole matrix.
    pub(crate) classes: Vec<u32>,
}

impl Examples {
    /// Finds the classes among `rows`, or among all the rows.
    pub(crate) fn with_classes<L: PartialOrd + Clone>(
        x: MatrixView<'_>,
        labels: &[L],
        rows: Option<&[usize]>,
    ) -> Result<(Self, Classes<L>), Error> {
        let rows = checked_rows(x, labels.len(), rows)?;
        let classes = Classes::of(rows.iter().map(|&row| (row as usize, &labels[row as usize])))?;
        match classes.labels().len() {
            0 => Err(Error::NoRows),
            1 => Err(Error::OneClass),
            count if rows.len() > TOY_ROWS && 2 * count > rows.len() => {
                Err(Error::TooManyClasses { classes: count, rows: rows.len() })
            }
            _ => Ok((Self::numbered(&classes, labels, rows)?, classes)),
        }
    }

    /// For classes that are known already.
    pub(crate) fn of<L: PartialOrd + Clone>(
        classes: &Classes<L>,
        x: MatrixView<'_>,
        labels: &[L],
        rows: Option<&[usize]>,
    ) -> Result<Self, Error> {
        Self::numbered(classes, labels, checked_rows(x, labels.len(), rows)?)
    }

    fn numbered<L: PartialOrd + Clone>(
        known: &Classes<L>,
        labels: &[L],
        rows: Vec<u32>,
    ) -> Result<Self, Error> {
        let mut classes = vec![0; labels.len()];
        for row in rows.iter().map(|&row| row as usize) {
            let Some(class) = known.index_of(&labels[row]) else {
                return Err(Error::UnknownLabel { row });
            };
            classes[row] = class as u32;
        }
        Ok(Self { rows, classes })
    }

    /// y of `row`, in the machine for the class `positive`.
    #[inline(always)]
    pub(crate) fn sign(&self, row: u32, positive: usize) -> f64 {
        if self.classes[row as usize] as usize == positive { 1.0 } else { -1.0 }
    }
}

fn checked_rows(
    x: MatrixView<'_>,
    labels: usize,
    rows: Option<&[usize]>,
) -> Result<Vec<u32>, Error> {
    if labels != x.rows() {
        return Err(Error::Count { rows: x.rows(), labels });
    }
    let all = all_rows(x)?;
    let number = |&row: &usize| all.get(row).copied().ok_or(Error::NoSuchRow(row));
    match rows {
        Some(rows) => rows.iter().map(number).collect(),
        None => Ok(all),
    }
}

pub(crate) fn all_rows(x: MatrixView<'_>) -> Result<Vec<u32>, Error> {
    let count = u32::try_from(x.rows()).map_err(|_| mercer_kernel::Error::TooManyRows(x.rows()))?;
    Ok((0..count).collect())
}

pub(crate) fn check_finite(x: MatrixView<'_>) -> Result<(), Error> {
    x.find_non_finite().map_or(Ok(()), |(row, column)| Err(Error::Feature { row, column }))
}

/// The width of dense rows. Sparse rows may have any.
pub(crate) fn dense_width(x: MatrixView<'_>) -> Option<usize> {
    (!x.is_sparse() && x.rows() > 0).then_some(x.cols())
}

pub(crate) fn check_width(trained_on: Option<usize>, x: MatrixView<'_>) -> Result<(), Error> {
    match (trained_on, dense_width(x)) {
        (Some(expected), Some(found)) if found != expected => Err(Error::Width { expected, found }),
        _ => Ok(()),
    }
}
