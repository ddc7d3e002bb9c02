//! Tells a cell of several lines from whole rows that lie between two stray quotes.

use mercer_table::cell::{Missing, numeric_value};

use super::records::{Quoting, Splitter, Syntax};
use super::sample::{Row, Sample};
use crate::blocks::lines;

/// What a line of the table looks like.
pub(super) struct RowPattern {
    syntax: Syntax,
    is_numeric: Vec<Option<bool>>,
    /// Whether any number is missing.
    has_missing: bool,
    /// Whether a space follows its commas, as one does those of prose.
    is_padded: bool,
}

impl RowPattern {
    pub(super) fn of(sample: &Sample, text: &str, syntax: Syntax) -> Self {
        let is_padded = |row: &Row| {
            let record = &text.as_bytes()[row.start.offset..row.end.offset];
            bare_commas(record) + 1 < sample.width
        };
        let is_numeric = sample.numeric_columns();
        let is_incomplete = |row: &Row| {
            let mut cells = row.cells.iter().zip(&is_numeric);
            cells.any(|(cell, is)| *is == Some(true) && Missing::default().in_numeric(cell))
        };
        let regular = || sample.rows.iter().filter(|row| row.cells.len() == sample.width);
        Self {
            syntax: Syntax { quoting: Quoting::WithinLine, ..syntax },
            has_missing: regular().any(is_incomplete),
            is_padded: regular().any(is_padded),
            is_numeric,
        }
    }

    /// Whether most lines of a `record` that has several would be rows on their own.
    pub(super) fn matches_lines(&self, record: &str) -> bool {
        let (width, separator) = (self.is_numeric.len(), self.syntax.separator);
        let has_separators = |line: &&[u8]| match separator {
            b' ' => true,
            b',' if !self.is_padded => bare_commas(line) + 1 >= width,
            _ => line.iter().filter(|&&byte| byte == separator).count() + 1 >= width,
        };
        let filled = || lines(record.as_bytes()).filter(|line| !line.trim_ascii().is_empty());
        let all = filled().count();
        // Counting settles nearly every record, and costs less than splitting.
        if all < 2 || 2 * filled().filter(has_separators).count() <= all {
            return false;
        }
        let (mut splitter, mut rows, mut numbers, mut words) =
            (Splitter::new(self.syntax), 0, 0, 0);
        for line in filled().filter(has_separators).flat_map(str::from_utf8) {
            let Some(cells) = splitter.split_line(line) else { continue };
            if cells.len() < width || cells.clone().skip(width).any(|cell| !cell.is_empty()) {
                continue;
            }
            rows += 1;
            for (cell, _) in cells.zip(&self.is_numeric).filter(|(_, is)| **is == Some(true)) {
                match cell.trim_matches('"') {
                    cell if self.has_missing && Missing::default().in_numeric(cell) => {}
                    cell if numeric_value(cell).is_some() => numbers += 1,
                    _ => words += 1,
                }
            }
        }
        // Of a true cell's lines, only one has a number in each numeric column.
        2 * rows > all && 2 * words <= numbers
    }
}

/// How many commas have no space after them.
fn bare_commas(text: &[u8]) -> usize {
    memchr::memchr_iter(b',', text).filter(|at| text.get(at + 1) != Some(&b' ')).count()
}
