//! Collects parsed lines into compressed sparse rows: each block by itself, then all in order.

use super::line::{self, Line};
use crate::blocks::lines;
use crate::{Cause, Dataset, Format, Labels, Matrix, Place, Places, Result};

/// What becomes of a feature such as `3:0`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Zeros {
    Drop,
    Keep,
}

/// What blocks and the whole file both collect.
#[derive(Default)]
struct Cells {
    labels: Labels,
    columns: Vec<u32>,
    values: Vec<f64>,
    cols: usize,
    has_index_zero: bool,
    lines: usize,
}

struct RowSummary {
    line: usize,
    stored: usize,
    labelled: bool,
}

/// A block's rows up to its first bad line, which is then the last that it counts.
#[derive(Default)]
pub(super) struct Block {
    cells: Cells,
    rows: Vec<RowSummary>,
    failure: Option<Cause>,
}

impl Block {
    pub(super) fn parse(text: &[u8], zeros: Zeros) -> Self {
        let mut block = Self::default();
        let mut entries = Vec::new();
        for text in lines(text) {
            block.cells.lines += 1;
            match line::parse(text, &mut entries) {
                Ok(Line::Blank) => {}
                Ok(Line::Row { label }) => block.push(label, &mut entries, zeros),
                Err(cause) => return Self { failure: Some(cause), ..block },
            }
        }
        block
    }

    fn push(&mut self, label: Option<&str>, entries: &mut Vec<(u32, f64)>, zeros: Zeros) {
        let cells = &mut self.cells;
        if let (Some(first), Some(last)) = (entries.first(), entries.last()) {
            cells.has_index_zero |= first.0 == 0;
            cells.cols = cells.cols.max(last.0 as usize + 1);
        }
        entries.retain(|entry| entry.1 != 0.0 || zeros == Zeros::Keep);
        cells.columns.extend(entries.iter().map(|entry| entry.0));
        cells.values.extend(entries.iter().map(|entry| entry.1));
        cells.labels.extend(label);
        let (stored, labelled) = (entries.len(), label.is_some());
        self.rows.push(RowSummary { line: cells.lines, stored, labelled });
    }
}

/// The rows of the file so far.
#[derive(Default)]
pub(super) struct Rows {
    cells: Cells,
    starts: Vec<usize>,
    places: Places,
    labelled: Option<bool>,
}

impl Rows {
    pub(super) fn append(&mut self, block: Block) -> Result<()> {
        let cells = &mut self.cells;
        let mut end = cells.values.len();
        for row in block.rows {
            let line = cells.lines + row.line;
            match (*self.labelled.get_or_insert(row.labelled), row.labelled) {
                (true, false) => return Err(Cause::MissingLabel.at(Place::Line(line))),
                (false, true) => return Err(Cause::UnexpectedLabel.at(Place::Line(line))),
                _ => self.places.record(self.starts.len(), Place::Line(line)),
            }
            self.starts.push(end);
            end += row.stored;
        }
        cells.lines += block.cells.lines;
        if let Some(cause) = block.failure {
            return Err(cause.at(Place::Line(cells.lines)));
        }
        cells.labels.extend(block.cells.labels.iter());
        cells.columns.extend(block.cells.columns);
        cells.values.extend(block.cells.values);
        cells.cols = cells.cols.max(block.cells.cols);
        cells.has_index_zero |= block.cells.has_index_zero;
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Dataset> {
        let Cells { labels, mut columns, mut values, cols, has_index_zero, .. } = self.cells;
        let labels = self.labelled.ok_or(Cause::Empty)?.then_some(labels);
        self.starts.push(values.len());
        columns.shrink_to_fit();
        values.shrink_to_fit();
        let features = Matrix::sparse(self.starts, columns, values, cols)
            .expect("each row was sorted, and counted in the width");
        let format = Format::Libsvm { has_index_zero };
        Ok(Dataset { features, labels, format, places: self.places })
    }
}
