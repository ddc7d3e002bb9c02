//! A table's first rows, from which its layout is judged.

use mercer_data::Labels;
use mercer_table::cell::{Missing, numeric_value};

use super::records::Position;

/// How many rows a sample has, at most.
pub(super) const SAMPLE_ROWS: usize = 300;

/// The first records that are not empty.
pub(super) struct Sample {
    pub(super) rows: Vec<Row>,
    /// The commonest number of cells.
    pub(super) width: usize,
}

#[derive(Clone)]
pub(super) struct Row {
    pub(super) cells: Labels,
    pub(super) start: Position,
    pub(super) end: Position,
}

impl Sample {
    /// Whether each column holds numbers or dates in the later rows, which no title reaches.
    /// `None` for one that is empty there.
    pub(super) fn numeric_columns(&self) -> Vec<Option<bool>> {
        let regular = Vec::from_iter(self.rows.iter().filter(|row| row.cells.len() == self.width));
        let later = &regular[regular.len() / 2..];
        let is_numeric = |column| {
            let cells = later.iter().map(|row| row.cells.get(column));
            let cells: Vec<_> =
                cells.filter(|cell| !Missing::default().in_numeric(cell)).take(15).collect();
            let numbers = cells.iter().filter(|cell| numeric_value(cell).is_some()).count();
            (!cells.is_empty()).then_some(2 * numbers > cells.len())
        };
        (0..self.width).map(is_numeric).collect()
    }
}
