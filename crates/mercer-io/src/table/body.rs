//! Tells the rows of a table from what else stands below its header: empty rows, the header again,
//! subtotals, and a footer of totals and notes. Text and worksheets share this.

use mercer_data::Labels;
use mercer_table::cell::numeric_value;

use super::Skipped;
use super::header::Preamble;
use super::sample::Sample;
use super::totals::{
    is_row_count, is_statistic, is_subtotal, may_be_subtotal, may_be_totals, sums_up,
};
use crate::error::Fault;

/// How many rows may follow the first of a footer.
pub(super) const FOOTER_ROWS: usize = 50;

/// The record that a reader has come to.
pub(super) trait Record {
    fn cells(&self) -> impl ExactSizeIterator<Item = &str> + Clone;

    /// Whether no more than [`FOOTER_ROWS`] records that are not empty follow, and all pass `test`.
    fn is_followed_only_by(&mut self, test: impl Fn(&[&str]) -> bool) -> Result<bool, Fault>;
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Row,
    Empty,
    Other,
}

#[derive(Default)]
pub(super) struct Body {
    pub(super) width: usize,
    pub(super) header: Option<Labels>,
    pub(super) skipped: Vec<Skipped>,
    /// To judge a last row by.
    first_rows: Vec<Labels>,
    /// Whether `Total` has been seen to be data.
    has_total: bool,
    /// Whether an empty record has come since the last row.
    pub(super) is_after_blank: bool,
    /// Whether none came before that row. In a file with blank lines throughout, one says nothing.
    pub(super) is_single_spaced: bool,
    is_in_footer: bool,
}

impl Body {
    pub(super) fn new(Preamble { header, width, body, skipped }: Preamble, sample: Sample) -> Self {
        let below = sample.rows.into_iter().filter(|row| row.start.offset >= body.offset);
        let first_rows = below.map(|row| row.cells).collect();
        Self { width, header, skipped, first_rows, ..Self::default() }
    }

    pub(super) fn names(&self) -> Option<Vec<String>> {
        Some(self.header.as_ref()?.iter().map(Into::into).collect())
    }

    /// What the `record` on this `line` is.
    pub(super) fn kind(&mut self, record: &mut impl Record, line: usize) -> Result<Kind, Fault> {
        let Some(first) = record.cells().find(|cell| !cell.is_empty()) else {
            self.is_after_blank = true;
            return Ok(Kind::Empty);
        };
        let is_header = |header: &Labels| record.cells().take(self.width).eq(header.iter());
        if self.header.as_ref().is_some_and(is_header) {
            return Ok(Kind::Other);
        } else if is_row_count(first) && record.cells().filter(|it| !it.is_empty()).count() == 1 {
            self.skipped.push(Skipped::Below(line));
            return Ok(Kind::Other);
        }
        let is_labelled = may_be_subtotal(first);
        let is_total = is_labelled && !self.has_total && may_be_totals(first);
        let is_apart = self.is_after_blank && self.is_single_spaced;
        if (is_total || is_apart || self.is_in_footer) && self.is_footer(record, is_total, line)? {
            return Ok(Kind::Other);
        } else if is_labelled && is_subtotal(&Vec::from_iter(record.cells()), &self.first_rows) {
            self.skip_totals(line);
            return Ok(Kind::Other);
        }
        self.has_total |= is_total;
        (self.is_single_spaced, self.is_after_blank) = (!self.is_after_blank, false);
        self.is_in_footer = false;
        Ok(Kind::Row)
    }

    /// A footer starts with totals, or with a note after a blank line, and no row comes after it.
    fn is_footer(
        &mut self,
        record: &mut impl Record,
        is_total: bool,
        line: usize,
    ) -> Result<bool, Fault> {
        let (cells, width) = (Vec::from_iter(record.cells().take(self.width)), self.width);
        let may_follow = |cells: &[&str]| is_note(cells, width) || is_statistic(cells);
        if self.is_in_footer && may_follow(&cells) {
            let is_reported = |it: &Skipped| matches!(it, Skipped::Below(_));
            if !self.skipped.iter().any(is_reported) && !cells[0].starts_with("```") {
                self.skipped.push(Skipped::Below(line));
            }
            return Ok(true);
        }
        let is_sum = is_total && (cells.len() < width || sums_up(&cells, &self.first_rows));
        let may_start = is_sum || (self.is_after_blank && is_note(&cells, width));
        self.is_in_footer = may_start && record.is_followed_only_by(may_follow)?;
        match (self.is_in_footer, is_sum) {
            (true, true) => self.skip_totals(line),
            (true, false) => self.skipped.push(Skipped::Below(line)),
            _ => {}
        }
        Ok(self.is_in_footer)
    }

    /// Takes the record on this `line` for totals.
    pub(super) fn skip_totals(&mut self, line: usize) {
        let is_totals =
            |it: &&mut Skipped| matches!(it, Skipped::Totals(_) | Skipped::MoreTotals(_));
        match self.skipped.iter_mut().rfind(is_totals) {
            None => self.skipped.push(Skipped::Totals(line)),
            Some(Skipped::MoreTotals(count)) => *count += 1,
            Some(_) => self.skipped.push(Skipped::MoreTotals(1)),
        }
        self.is_after_blank = true;
    }
}

/// Whether the record is one cell of text, in a table of several columns.
fn is_note(cells: &[&str], width: usize) -> bool {
    let mut filled = cells.iter().filter(|cell| !cell.is_empty());
    width > 1
        && filled.next().is_some_and(|cell| numeric_value(cell).is_none())
        && filled.next().is_none()
}
