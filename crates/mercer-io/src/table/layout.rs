//! Finds the separator from a file's first lines: the one that gives the most rows one width.

use std::collections::{BTreeMap, HashSet};

use mercer_data::Labels;
use mercer_table::cell::name_key;

use super::header::{Top, top};
use super::records::{Mark, NO_SEPARATOR, Splitter};
use super::{Dialect, Expected};
use crate::error::Fault;
use crate::{Cause, Place};

/// Of two that do equally well the earlier wins, since commas are also found in numbers and text.
const SEPARATORS: [u8; 4] = [b'\t', b';', b'|', b','];

/// The first records that are not empty, under one separator.
pub(super) struct Sample {
    pub(super) separator: u8,
    pub(super) rows: Vec<Row>,
    /// The commonest number of cells, and how many rows have it.
    pub(super) width: usize,
    regular: usize,
    /// What ended it early.
    fault: Option<Fault>,
}

#[derive(Clone)]
pub(super) struct Row {
    pub(super) cells: Labels,
    pub(super) start: Mark,
    pub(super) end: Mark,
}

impl Sample {
    fn of(text: &str, mut start: Mark, separator: u8) -> Self {
        const ROWS: usize = 300;
        let (mut splitter, mut rows, mut fault) = (Splitter::new(separator), Vec::new(), None);
        while start.offset < text.len() && rows.len() < ROWS {
            match splitter.split(text, start).and_then(|end| end.ok_or(Cause::OpenQuote)) {
                Ok(end) => {
                    let cells: Labels = splitter.cells(text).collect();
                    if cells.iter().any(|cell| !cell.is_empty()) {
                        rows.push(Row { cells, start, end });
                    }
                    start = end;
                }
                Err(cause) => {
                    fault = Some(cause.at(Place::Line(start.line)));
                    break;
                }
            }
        }
        // A short file may have more lines of title than rows, so lone cells have no vote.
        let mut widths = BTreeMap::<usize, (usize, usize)>::new();
        for (number, row) in rows.iter().enumerate().filter(|(_, row)| row.cells.len() > 1) {
            let votes = widths.entry(row.cells.len()).or_default();
            *votes = (votes.0 + 1, number);
        }
        let commonest = widths.into_iter().max_by_key(|&(_, votes)| votes);
        let (width, (regular, _)) = commonest.unwrap_or((1, (0, 0)));
        Self { separator, rows, width, regular, fault }
    }

    /// Whether the last half of the rows, which no title reaches, is mostly of one width.
    fn is_table(&self) -> bool {
        let last = &self.rows[self.rows.len() / 2..];
        let regular = last.iter().filter(|row| row.cells.len() == self.width).count();
        self.width > 1 && 2 * regular >= last.len()
    }
}

/// The first rows under their separator, and what stands above the table.
pub(super) fn find(text: &str, start: Mark, dialect: &Dialect) -> Result<(Top, Sample), Fault> {
    let sample = |separator| Sample::of(text, start, separator);
    let sample = match dialect.separator {
        Some(separator) => sample(separator),
        None => {
            let whole = sample(NO_SEPARATOR);
            let mut usual = Vec::from(SEPARATORS.map(sample));
            let keys: HashSet<_> = match &dialect.expected {
                Expected::Names(names) => names.iter().map(|name| name_key(name)).collect(),
                _ => HashSet::new(),
            };
            let is_named = |Row { cells, .. }: &Row| {
                cells.get(0).len() < 200 && keys.contains(&name_key(cells.get(0)))
            };
            let best = (0..usual.len()).rev().filter(|&at| usual[at].is_table());
            let best = best.max_by_key(|&at| usual[at].regular);
            let refused =
                usual.iter().position(|sample| sample.rows.is_empty() && sample.fault.is_some());
            match best.or(refused) {
                // One column of decimal commas has a header that no comma splits.
                Some(at) if !whole.rows.first().is_some_and(is_named) || usual[at].width > 2 => {
                    usual.swap_remove(at)
                }
                _ if whole.rows.iter().any(is_named) => whole,
                _ => Some(sample(b' ')).filter(Sample::is_table).unwrap_or(whole),
            }
        }
    };
    match sample.rows.is_empty() {
        true => Err(sample.fault.unwrap_or(Cause::Empty.into())),
        false => Ok((top(&sample, dialect), sample)),
    }
}
