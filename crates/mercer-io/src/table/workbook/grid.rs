//! A worksheet seen through some of its columns, and the search for those that its table has.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::sheet::{Cell, Sheet, is_totals};
use crate::table::header::{Preamble, preamble};
use crate::table::records::Position;
use crate::table::sample::{Row, SAMPLE_ROWS, Sample};
use crate::table::{Dialect, Skipped};
use crate::{Cause, Labels};

pub(super) struct Grid {
    pub(super) sheet: Sheet,
    /// They rise.
    pub(super) columns: Vec<u32>,
}

impl Grid {
    /// The sheet's table, its first rows, and what stands above it.
    pub(super) fn find(sheet: Sheet, dialect: &Dialect) -> Result<(Self, Sample, Preamble), Cause> {
        let mut grid = Self { sheet, columns: Vec::new() };
        grid.columns = grid.first_columns(0).into_iter().collect();
        let sample = Some(grid.sample()).filter(|it| !it.rows.is_empty()).ok_or(Cause::Empty)?;
        let mut preamble = preamble(&sample, dialect, false);

        let start = preamble.body.offset;
        match &mut preamble.header {
            Some(header) => {
                let mut names = BTreeMap::from_iter(grid.full_columns(start).map(|at| (at, "")));
                let named = grid.columns.iter().copied().zip(header.iter());
                names.extend(named.filter(|(_, name)| !name.is_empty()));
                (grid.columns, *header) = names.into_iter().unzip::<_, _, _, Labels>();
            }
            // Columns go by position, so the empty ones among them stay.
            None => {
                let used = grid.first_columns(start);
                let ends = used.first().zip(used.last());
                grid.columns = ends.into_iter().flat_map(|(&first, &last)| first..=last).collect();
            }
        }
        preamble.width = grid.columns.len();
        let mut outside = grid.sheet.cells[start..].iter().filter(|cell| !grid.has(cell));
        if let Some(&Cell { row, column, .. }) = outside.next() {
            let (row, count) = (row as usize + 1, 1 + outside.count());
            preamble.skipped.push(Skipped::Outside { count, row, column: column as usize + 1 });
        }
        let sample = grid.sample();
        Ok((grid, sample, preamble))
    }

    /// The cells of each row that has any, from the cell at `start`.
    pub(super) fn rows(&self, start: usize) -> impl Iterator<Item = &[Cell]> {
        self.sheet.cells[start..].chunk_by(|one, next| one.row == next.row)
    }

    pub(super) fn has(&self, cell: &Cell) -> bool {
        self.columns.binary_search(&cell.column).is_ok()
    }

    /// For each column, the cell of the `row` that is in it or is merged over it.
    pub(super) fn spread<'a>(&self, row: &'a [Cell]) -> impl Iterator<Item = Option<&'a Cell>> {
        let mut cells = row.iter().peekable();
        self.columns.iter().map(move |&column| {
            while cells.next_if(|cell| cell.last_column < column).is_some() {}
            cells.peek().copied().filter(|cell| cell.column <= column)
        })
    }

    /// The `row` as a CSV file would have it, to judge what kind of row it is.
    pub(super) fn to_text(&self, row: &[Cell]) -> Labels {
        let (mut cells, mut text) = (Labels::default(), String::new());
        for (cell, &column) in self.spread(row).zip(&self.columns) {
            text.clear();
            if let Some(cell) = cell.filter(|cell| cell.column == column) {
                write!(text, "{}", self.sheet.value(cell)).expect("a string takes any text");
            }
            cells.push(&text);
        }
        cells
    }

    /// A position's offset counts the sheet's cells.
    fn sample(&self) -> Sample {
        let mut offset = 0;
        let rows = self.rows(0).take(SAMPLE_ROWS).filter_map(|row| {
            let start = Position { offset, line: row[0].row as usize + 1 };
            offset += row.len();
            let (cells, end) = (self.to_text(row), Position { offset, line: start.line + 1 });
            let is_filled = cells.iter().any(|cell| !cell.is_empty());
            (is_filled && !is_totals(row)).then_some(Row { cells, start, end })
        });
        Sample { rows: rows.collect(), width: self.columns.len() }
    }

    /// Those with a cell in the first rows from `start`.
    fn first_columns(&self, start: usize) -> BTreeSet<u32> {
        self.rows(start).take(SAMPLE_ROWS).flatten().map(|cell| cell.column).collect()
    }

    /// Those with a cell in most rows from `start`. With no name, the others hold comments.
    fn full_columns(&self, start: usize) -> impl Iterator<Item = u32> + use<> {
        let (rows, mut counts) = (self.rows(start).count(), BTreeMap::<u32, usize>::new());
        self.sheet.cells[start..].iter().for_each(|it| *counts.entry(it.column).or_default() += 1);
        counts.into_iter().filter(move |&(_, count)| 2 * count > rows).map(|(column, _)| column)
    }
}
