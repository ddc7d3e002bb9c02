use std::collections::HashSet;

use mercer_linalg::MatrixView;
use serde::{Deserialize, Serialize};

/// Gives each column a slot in a table, whose size follows the non-zeros and not the largest index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Slots {
    /// Every column below this one is its own slot.
    Direct(usize),
    /// The columns that have a slot, rising.
    Listed(Vec<u32>),
}

impl Slots {
    pub(super) fn of(features: MatrixView<'_>) -> Self {
        if !features.is_sparse() || features.cols() <= (features.stored() / 16).max(1 << 12) {
            return Self::Direct(features.cols());
        }
        let mut used = HashSet::new();
        for row in 0..features.rows() {
            used.extend(features.row(row).entries().map(|(column, _)| column as u32));
        }
        let mut columns = Vec::from_iter(used);
        columns.sort_unstable();
        Self::Listed(columns)
    }

    /// The width of the data, if it was measured and is known.
    pub(super) fn width(&self) -> Option<usize> {
        if let Self::Direct(cols @ 1..) = *self { Some(cols) } else { None }
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Direct(cols) => *cols,
            Self::Listed(columns) => columns.len(),
        }
    }

    #[inline]
    pub(super) fn slot(&self, column: usize) -> Option<usize> {
        match self {
            Self::Direct(cols) => (column < *cols).then_some(column),
            Self::Listed(columns) => columns.binary_search(&u32::try_from(column).ok()?).ok(),
        }
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).map(move |slot| match self {
            Self::Direct(_) => slot,
            Self::Listed(columns) => columns[slot] as usize,
        })
    }
}
