//! The filled cells of one worksheet, so that its memory does not depend on where they are.

use std::collections::HashSet;
use std::io::Cursor;

use calamine::{DataRef, Dimensions, ExcelDateTime, Style, Xlsx, XlsxFormulaMetadata};
use mercer_table::{Column, TimeUnit, Value};

use super::formula::is_aggregate;
use crate::Cause;
use crate::archive::{Budget, damaged};
use crate::table::records::trimmed;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

/// In the order of rows and then of columns, which count from 0.
#[derive(Default)]
pub(super) struct Sheet {
    pub(super) cells: Vec<Cell>,
    values: Column,
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub(super) row: u32,
    pub(super) column: u32,
    /// Past its own, if it is merged with cells to its right.
    pub(super) last_column: u32,
    pub(super) kind: CellKind,
    value: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CellKind {
    /// Text that was typed in.
    Label,
    /// Any other value that was.
    Constant,
    Formula,
    /// A formula such as the sum of its column.
    Aggregate,
    /// A formula that was saved with no result.
    Uncomputed,
}

impl Sheet {
    /// `may_be_uncomputed` is whether a program wrote the workbook.
    pub(super) fn read(
        workbook: &mut Book,
        name: &str,
        may_be_uncomputed: bool,
        budget: &mut Budget,
    ) -> Result<Self, Cause> {
        let (mut sheet, mut aggregates) = (Self::default(), HashSet::new());
        let is_1904 = workbook.has_1904_epoch();
        let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(record) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
            let (row, column) = record.pos;
            let is_total = match &record.formula {
                Some(XlsxFormulaMetadata::Normal { formula }) => is_aggregate(formula, column),
                Some(XlsxFormulaMetadata::Shared { formula, shared_index, .. }) => {
                    is_aggregate(formula, column) && aggregates.insert(*shared_index)
                }
                Some(other) => other.shared_index().is_some_and(|it| aggregates.contains(&it)),
                None => false,
            };
            let (kind, value) = match (&record.formula, &record.value) {
                _ if is_total => (CellKind::Aggregate, value_of(&record.value, is_1904)),
                (Some(_), DataRef::Empty) => (CellKind::Uncomputed, Value::Untyped("#N/A")),
                (Some(_), data) => (CellKind::Formula, value_of(data, is_1904)),
                (None, data) => match value_of(data, is_1904) {
                    text @ Value::Untyped(_) => (CellKind::Label, text),
                    other => (CellKind::Constant, other),
                },
            };
            if value != Value::Null || is_total {
                let value = sheet.store(value, budget)?;
                sheet.cells.push(Cell { row, column, last_column: column, kind, value });
            }
        }
        drop(reader);
        sheet.cells.sort_by_key(Cell::position);
        if may_be_uncomputed {
            sheet.mark_placeholder_zeros();
        }
        sheet.pad_codes(workbook, name, budget)?;
        sheet.merge(&workbook.merge_cells_by_sheet_name(name).map_err(damaged)?, budget)?;
        Ok(sheet)
    }

    pub(super) fn value(&self, cell: &Cell) -> Value<'_> {
        self.values.value(cell.value as usize)
    }

    fn store(&mut self, value: Value<'_>, budget: &mut Budget) -> Result<u32, Cause> {
        budget.spend(bytes_of(value))?;
        self.values.push_value(value);
        Ok(self.values.len() as u32 - 1)
    }

    /// A whole number with a format such as `00000` is the code that it shows, as in a CSV file.
    fn pad_codes(&mut self, book: &mut Book, name: &str, budget: &mut Budget) -> Result<(), Cause> {
        let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
        let mask = |style: &Style| code_mask(&style.number_format.as_ref()?.format_code);
        let masks = Vec::from_iter(reader.styles().iter().map(mask));
        let has_masks = masks.iter().any(Option::is_some);
        while has_masks
            && let Some((row, column, style)) = reader.next_style_id().map_err(damaged)?
        {
            if let Some(mask) = &masks[style]
                && let Ok(at) = self.cells.binary_search_by_key(&(row, column), Cell::position)
                && let Value::Number(number @ 0.0..1e15) = self.value(&self.cells[at])
                && number.fract() == 0.0
            {
                let code = masked(number as u64, mask);
                self.cells[at].value = self.store(Value::Untyped(&code), budget)?;
            }
        }
        Ok(())
    }

    /// XlsxWriter, under pandas and Polars, saves 0 as the result of every formula.
    fn mark_placeholder_zeros(&mut self) {
        let is_formula = |cell: &Cell| cell.kind == CellKind::Formula;
        if self.cells.iter().all(|it| !is_formula(it) || self.value(it) == Value::Number(0.0)) {
            let formulas = self.cells.iter_mut().filter(|cell| is_formula(cell));
            formulas.for_each(|cell| cell.kind = CellKind::Uncomputed);
        }
    }

    /// Gives a merged cell to each of its rows.
    fn merge(&mut self, ranges: &[Dimensions], budget: &mut Budget) -> Result<(), Cause> {
        let mut copies = Vec::new();
        for &Dimensions { start, end } in ranges {
            let Ok(at) = self.cells.binary_search_by_key(&start, Cell::position) else { continue };
            self.cells[at].last_column = end.1.max(start.1);
            let (cell, rows) = (self.cells[at], start.0..end.0);
            budget.spend(bytes_of(self.value(&cell)).saturating_mul(rows.len()))?;
            copies.extend(rows.map(|above| Cell { row: above + 1, ..cell }));
        }
        // The copies come first, and so replace what the merging hides.
        self.cells.splice(..0, copies);
        self.cells.sort_by_key(Cell::position);
        self.cells.dedup_by_key(|cell| cell.position());
        Ok(())
    }
}

impl Cell {
    fn position(&self) -> (u32, u32) {
        (self.row, self.column)
    }
}

/// Whether a row sums up its columns, and has nothing typed into it but text, or one label
/// such as a year.
pub(super) fn is_totals(row: &[Cell]) -> bool {
    let count = |kind| row.iter().filter(|cell| cell.kind == kind).count();
    count(CellKind::Aggregate) > 0
        && count(CellKind::Constant) <= usize::from(count(CellKind::Label) == 0)
}

/// About the memory that a cell with this value takes.
fn bytes_of(value: Value<'_>) -> usize {
    let text = if let Value::Untyped(text) = value { text.len() } else { 0 };
    size_of::<Cell>() + size_of::<f64>() + text
}

/// The number `format`, if it is zeros with any dashes and spaces, as those of postal codes are.
fn code_mask(format: &str) -> Option<String> {
    let mask = format.replace(['\\', '"'], "");
    let is_mask = mask.starts_with("00")
        && mask.len() < 32
        && mask.bytes().all(|byte| b"0- ".contains(&byte));
    is_mask.then(|| mask.trim_end().into())
}

fn masked(number: u64, mask: &str) -> String {
    let places = mask.matches('0').count();
    let digits = format!("{number:0places$}");
    let (extra, digits) = digits.split_at(digits.len() - places);
    let mut digits = digits.chars();
    let shown =
        mask.chars().filter_map(|char| if char == '0' { digits.next() } else { Some(char) });
    extra.chars().chain(shown).collect()
}

/// Text is read as in a CSV file, since people store numbers and dates as text.
fn value_of<'a>(data: &'a DataRef<'_>, is_1904: bool) -> Value<'a> {
    let text = match data {
        DataRef::Empty | DataRef::Error(_) => return Value::Null,
        DataRef::Int(number) => return Value::Integer(*number),
        DataRef::Float(number) => return Value::Number(*number),
        DataRef::Bool(truth) => return Value::Boolean(*truth),
        DataRef::DateTime(serial) => return date_time(serial, is_1904),
        DataRef::SharedString(text) => *text,
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
    };
    match &text[trimmed(text, 0..text.len())] {
        "" => Value::Null,
        text => Value::Untyped(text),
    }
}

/// A serial number counts days from the workbook's epoch.
fn date_time(serial: &ExcelDateTime, is_1904: bool) -> Value<'static> {
    const DAY: i64 = 86_400_000;
    let milliseconds = (serial.as_f64() * DAY as f64).round() as i64;
    let serial_of_1970 = match milliseconds.div_euclid(DAY) {
        _ if serial.is_duration() => return Value::Duration(milliseconds, TimeUnit::Millisecond),
        0 => return Value::Time(milliseconds, TimeUnit::Millisecond),
        _ if is_1904 => 24_107,
        // Excel counts a 29 February 1900, which there never was.
        1..60 => 25_568,
        _ => 25_569,
    };
    match milliseconds.saturating_sub(serial_of_1970 * DAY) {
        instant if instant % DAY == 0 => Value::Instant(instant / DAY, TimeUnit::Day),
        instant => Value::Instant(instant, TimeUnit::Millisecond),
    }
}
