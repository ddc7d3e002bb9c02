//! The rows of a worksheet's table, as typed values.

use mercer_table::{Column, Value};

use super::grid::Grid;
use super::sheet::{CellKind, Sheet, is_totals};
use crate::archive::Budget;
use crate::table::body::{Body, FOOTER_ROWS, Kind, Record};
use crate::table::skipped::column_name;
use crate::table::{Dialect, Rows, Skipped};
use crate::{Cause, Labels, MAX_COLUMNS, Place, Places, Result};

pub(super) struct SheetRows {
    grid: Grid,
    pub(super) body: Body,
    /// The first cell that has not been read.
    next: usize,
    /// Of the last row that was read, from 1.
    last_row: Option<usize>,
    /// The rows among the table's that were none of them.
    others: usize,
    /// This sheet's name, and then those of the other visible ones.
    sheets: Vec<String>,
}

/// A row of the sheet, and where the next one starts.
struct SheetRecord<'a> {
    grid: &'a Grid,
    cells: Labels,
    next: usize,
}

impl Record for SheetRecord<'_> {
    fn cells(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.cells.iter()
    }

    fn is_followed_only_by(&mut self, test: impl Fn(&[&str]) -> bool) -> Result<bool> {
        let grid = self.grid;
        let mut rest = grid.rows(self.next).filter(|row| row.iter().any(|cell| grid.has(cell)));
        let passes = |row| is_totals(row) || test(&Vec::from_iter(grid.to_text(row).iter()));
        Ok(rest.by_ref().take(FOOTER_ROWS).all(passes) && rest.next().is_none())
    }
}

impl SheetRows {
    pub(super) fn new(
        sheet: Sheet,
        sheets: Vec<String>,
        dialect: &Dialect,
        budget: &mut Budget,
    ) -> Result<Self, Cause> {
        let (grid, sample, preamble) = Grid::find(sheet, dialect)?;
        let next = preamble.body.offset;
        if preamble.width > MAX_COLUMNS {
            return Err(Cause::ManyColumns);
        }
        // The table has a value for every empty cell too.
        budget.spend(grid.rows(next).count().saturating_mul(preamble.width * size_of::<f64>()))?;
        let body = Body::new(preamble, sample);
        Ok(Self { grid, body, next, last_row: None, others: 0, sheets })
    }
}

impl Rows for SheetRows {
    fn read(&mut self, count: usize, columns: &mut [Column]) -> Result<Places> {
        let mut places = Places::default();
        let Self { grid, body, next, .. } = self;
        for row in grid.rows(*next) {
            if columns[0].len() >= count {
                break;
            }
            let number = row[0].row as usize + 1;
            // A sheet stores no empty rows.
            let previous = grid.sheet.cells[..*next].last();
            body.is_after_blank |= previous.is_some_and(|last| last.row + 1 < row[0].row);
            *next += row.len();
            if is_totals(row) {
                body.skip_totals(number);
                continue;
            }
            let mut record = SheetRecord { grid, cells: grid.to_text(row), next: *next };
            let is_heading = matches!(row, [only] if only.last_column > only.column);
            if body.kind(&mut record, number)? != Kind::Row || is_heading {
                continue;
            }
            self.others += self.last_row.replace(number).map_or(0, |last| number - last - 1);
            places.record(columns[0].len(), Place::Row(number));
            for (column, cell) in columns.iter_mut().zip(grid.spread(row)) {
                if let Some(cell) = cell.filter(|cell| cell.kind == CellKind::Uncomputed) {
                    let letters = column_name(cell.column as usize);
                    return Err(Cause::Uncomputed(letters).at(Place::Row(number)));
                }
                column.push_value(cell.map_or(Value::Null, |cell| grid.sheet.value(cell)));
            }
        }
        Ok(places)
    }

    fn skipped(&self) -> Vec<Skipped> {
        let others = match self.body.width {
            1 => Skipped::BlankLines(self.others),
            _ => Skipped::Among(self.others),
        };
        self.body.skipped.iter().copied().chain((self.others > 0).then_some(others)).collect()
    }

    fn sheets(&self) -> &[String] {
        &self.sheets
    }
}
