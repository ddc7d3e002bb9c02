//! Where each column's weights are kept, so that memory follows the non-zeros and not the largest
//! index.

use std::collections::BTreeMap;

use mercer_linalg::MatrixView;
use serde::{Deserialize, Serialize};

/// Columns that are kept in place even if the data has no value for them.
const SPARE_COLUMNS: usize = 4096;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Slots {
    /// Columns below this are their own slots.
    near: usize,
    /// The slots of the other columns, which follow on in the order that they were met.
    far: BTreeMap<usize, usize>,
}

impl Slots {
    /// Each of so many columns in its own place.
    pub(super) fn all(columns: usize) -> Self {
        Self { near: columns, far: BTreeMap::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.near + self.far.len()
    }

    /// Gives every column of `x` a slot.
    pub(super) fn extend(&mut self, x: MatrixView<'_>) {
        if self.far.is_empty() && x.cols() <= self.near + x.stored() + SPARE_COLUMNS {
            self.near = self.near.max(x.cols());
            return;
        }
        for (column, _) in (0..x.rows()).flat_map(|row| x.row(row).entries()) {
            if column >= self.near {
                let next = self.len();
                self.far.entry(column).or_insert(next);
            }
        }
    }

    #[inline]
    pub(super) fn of(&self, column: usize) -> Option<usize> {
        if column < self.near { Some(column) } else { self.far.get(&column).copied() }
    }

    /// Each column with its slot, rising.
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        let far = self.far.iter().map(|(&column, &slot)| (column, slot));
        (0..self.near).map(|column| (column, column)).chain(far)
    }

    /// Whether the first `width` columns are all their own slots.
    pub(super) fn are_columns(&self, width: usize) -> bool {
        width <= self.near
    }

    /// Whether these, deserialised, are distinct slots among `width`.
    pub(super) fn is_consistent(&self, width: usize) -> bool {
        let mut slots: Vec<usize> = self.far.values().copied().collect();
        slots.sort_unstable();
        self.near.checked_add(self.far.len()).is_some_and(|len| len <= width)
            && self.far.keys().all(|&column| column >= self.near)
            && slots.into_iter().eq(self.near..self.len())
    }
}
