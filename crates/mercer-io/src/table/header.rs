//! Finds the header among a file's first rows, if it has one, under any title.
//!
//! A header has the names that the caller expects. Failing that, it has words over columns of
//! numbers, or words that never come again below.

use std::cmp::Reverse;
use std::collections::HashSet;

use mercer_data::Labels;
use mercer_table::cell::{Missing, amount, name_key};

use super::records::Mark;
use super::sample::{Row, Sample};
use super::{Dialect, Expected, Skipped, USUAL_TARGETS};

/// How far down the header is looked for.
const DEPTH: usize = 100;

/// What stands above a table's rows.
pub(super) struct Top {
    pub(super) header: Option<Labels>,
    pub(super) width: usize,
    /// Where the rows start.
    pub(super) body: Mark,
    pub(super) skipped: Vec<Skipped>,
}

/// `has_commas` is whether they part the cells.
pub(super) fn top(sample: &Sample, dialect: &Dialect, has_commas: bool) -> Top {
    let (rows, columns) = (&sample.rows, Columns::of(sample));
    let last = if dialect.skip.is_some() { 0 } else { DEPTH.min(rows.len() - 1) };
    let first_row = (0..=last).find(|&at| columns.is_substantial(at)).unwrap_or(0);
    let header = match dialect.header {
        Some(false) => None,
        forced => (columns.named(&dialect.expected, last))
            .or_else(|| columns.likeliest(&dialect.expected, last))
            .or(forced.map(|_| first_row)),
    };
    let start = header.unwrap_or(first_row);
    let mut skipped = Vec::from_iter((start > 0).then(|| Skipped::Above(rows[start].start.line)));
    let Some(header) = header else {
        // A separator that ends every line makes no column, unless a model may be counting on one.
        let is_for_model = match &dialect.expected {
            Expected::Names(names) => names.len() > 1,
            expected => matches!(expected, Expected::NoHeader),
        };
        let ends_empty = |row: &Row| row.cells.len() > 1 && row.cells.iter().last() == Some("");
        let width =
            sample.width - usize::from(!is_for_model && rows[start..].iter().all(ends_empty));
        return Top { header: None, width, body: rows[start].start, skipped };
    };
    let Row { cells, end: mut body, .. } = rows[header].clone();
    match rows.get(header + 1) {
        Some(rule) if is_rule(&rule.cells) => body = rule.end,
        Some(units) if columns.is_units(header + 1) => {
            skipped.push(Skipped::Units(units.start.line));
            body = units.end;
        }
        _ => {}
    }
    // R names no column of row names. With commas, the extra cell may be half of a number.
    let lacks_first =
        cells.len() + 1 == sample.width && !has_commas && columns.is_numeric[cells.len()].is_some();
    // A separator may end the header alone.
    let unused = (sample.width..cells.len()).rev().take_while(|&at| cells.get(at).is_empty());
    let names = cells.iter().take(cells.len() - unused.count());
    let names: Labels = lacks_first.then_some("").into_iter().chain(names).collect();
    Top { width: names.len(), header: Some(names), body, skipped }
}

/// What the later rows of the sample show of each column.
struct Columns<'a> {
    rows: &'a [Row],
    /// Whether it holds numbers or dates. `None` if it is empty.
    is_numeric: Vec<Option<bool>>,
}

/// How a row's cells sit in their columns.
#[derive(Default)]
struct Fit {
    filled: usize,
    /// Those in numeric columns that are numbers, and how many are words.
    numbers: Vec<f64>,
    words: usize,
}

impl<'a> Columns<'a> {
    fn of(sample: &'a Sample) -> Self {
        Self { rows: &sample.rows, is_numeric: sample.numeric_columns() }
    }

    fn fit(&self, row: usize) -> Fit {
        let mut fit = Fit::default();
        for (column, cell) in self.rows[row].cells.iter().enumerate() {
            fit.filled += usize::from(!cell.is_empty());
            if self.is_numeric.get(column) == Some(&Some(true)) && !Missing::default().amount(cell)
            {
                match amount(cell) {
                    Some(number) => fit.numbers.push(number),
                    None => fit.words += 1,
                }
            }
        }
        fit
    }

    fn is_regular(&self, row: usize) -> bool {
        self.rows[row].cells.len() == self.is_numeric.len()
    }

    fn is_mostly_filled(&self, row: usize) -> bool {
        2 * self.fit(row).filled > self.is_numeric.iter().flatten().count()
    }

    /// Whether a row is more than a title, even if it is cut short or has many gaps.
    fn is_substantial(&self, row: usize) -> bool {
        let Fit { filled, numbers, words } = self.fit(row);
        let is_data = words == 0 && !numbers.is_empty() && (self.is_regular(row) || filled > 1);
        is_data || self.is_mostly_filled(row) || (self.is_regular(row) && self.recurring(row) > 0)
    }

    /// Whether a cell comes again in its column, but for the whole header coming again.
    fn recurs(&self, row: usize, column: usize) -> bool {
        let cells = &self.rows[row].cells;
        let is_same = |other: &Row| {
            column < other.cells.len() && other.cells.get(column) == cells.get(column)
        };
        self.rows[row + 1..].iter().any(|other| is_same(other) && other.cells != *cells)
    }

    fn recurring(&self, row: usize) -> usize {
        let cells = self.rows[row].cells.iter().zip(&self.is_numeric).enumerate();
        let words = cells.filter(|(_, (cell, kind))| !cell.is_empty() && **kind == Some(false));
        words.filter(|&(column, _)| self.recurs(row, column)).count()
    }

    /// The row with the most of the expected names.
    fn named(&self, expected: &Expected, last: usize) -> Option<usize> {
        let names: &[String] = if let Expected::Names(names) = expected { names } else { &[] };
        let usual = USUAL_TARGETS.into_iter().filter(|_| names.is_empty());
        let keys: HashSet<_> =
            names.iter().map(String::as_str).chain(usual).map(name_key).collect();
        let rank = |row: usize| {
            let cells = &self.rows[row].cells;
            let known = (0..cells.len()).filter(|&at| keys.contains(&name_key(cells.get(at))));
            let known: Vec<_> = known.filter(|&at| !cells.get(at).is_empty()).collect();
            // One word or number could as well be data.
            let is_name = |&at: &usize| amount(cells.get(at)).is_none() && !self.recurs(row, at);
            let is_header = known.iter().any(is_name)
                || (!known.is_empty() && self.looks_like_names(row))
                || (cells.len() > 1 && cells.iter().eq(names.iter().take(cells.len())));
            is_header
                .then(|| (known.len(), self.is_regular(row), self.fit(row).filled, Reverse(row)))
        };
        // No header is under two full rows of data.
        let is_data = |&row: &usize| {
            self.is_regular(row) && self.is_mostly_filled(row) && self.fit(row).numbers.len() > 1
        };
        let last = (0..=last).filter(is_data).nth(1).unwrap_or(last);
        (0..=last).filter_map(rank).max().map(|best| best.3.0)
    }

    /// The fullest row that looks like names, above any that looks like data.
    fn likeliest(&self, expected: &Expected, last: usize) -> Option<usize> {
        let has_numbers = self.is_numeric.contains(&Some(true));
        let mut full = (0..=last).filter(|&row| self.is_mostly_filled(row));
        if !has_numbers {
            let first = full.find(|&row| self.is_regular(row))?;
            let is_header = !matches!(expected, Expected::NoHeader) && self.recurring(first) == 0;
            return is_header.then_some(first);
        }
        let above_data =
            full.take_while(|&row| !self.is_regular(row) || self.looks_like_names(row));
        let candidates = above_data.filter(|&row| self.looks_like_names(row));
        candidates.max_by_key(|&row| (self.is_regular(row), self.fit(row).filled, Reverse(row)))
    }

    fn looks_like_names(&self, row: usize) -> bool {
        let (Fit { numbers, words, .. }, cells) = (self.fit(row), &self.rows[row].cells);
        let has_index = cells.get(0).is_empty();
        // pandas numbers columns that have no names.
        let mut numbered = cells.iter().skip(has_index.into()).zip(0..);
        let counts_up = cells.len() > 2 && numbered.all(|(cell, at)| cell == at.to_string());
        // Years and wavelengths rise.
        let rises = numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b);
        let is_wordy = words > numbers.len() || (rises && (words > 0 || self.stands_apart(row)));
        let is_bare_index = words == 0 && numbers.is_empty() && has_index;
        counts_up
            || (words > 1 && is_wordy)
            || ((is_wordy || is_bare_index) && self.recurring(row) == 0)
    }

    /// Whether each of a row's numbers is whole, and far outside the range of those below it.
    fn stands_apart(&self, row: usize) -> bool {
        let is_apart = |column: usize| {
            let regular = self.rows[row + 1..].iter().filter(|row| column < row.cells.len());
            let below: Vec<_> = regular.filter_map(|row| amount(row.cells.get(column))).collect();
            let (least, most) = (
                below.iter().copied().fold(f64::MAX, f64::min),
                below.iter().copied().fold(f64::MIN, f64::max),
            );
            let near = least - 2.0 * (most - least)..=most + 2.0 * (most - least);
            let own = amount(self.rows[row].cells.get(column));
            below.len() > 2 && own.is_some_and(|own| own.fract() == 0.0 && !near.contains(&own))
        };
        let mut numeric =
            (0..self.is_numeric.len()).filter(|&at| self.is_numeric[at] == Some(true));
        self.is_regular(row) && numeric.all(is_apart)
    }

    /// Units stand over the numbers and over little else, and are short where they could be words.
    fn is_units(&self, row: usize) -> bool {
        let (Fit { numbers, words, .. }, cells) = (self.fit(row), &self.rows[row].cells);
        let mut over_text =
            cells.iter().zip(&self.is_numeric).filter(|(_, kind)| **kind == Some(false)).peekable();
        let is_blank =
            over_text.peek().is_some() && over_text.all(|(cell, _)| matches!(cell, "" | "-"));
        let is_symbol = |cell: &str| cell.len() <= 3 || !cell.chars().all(char::is_alphabetic);
        let has_digits = cells.iter().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
        numbers.is_empty()
            && words > 0
            && !has_digits
            && (is_blank || (words > 1 && cells.iter().all(is_symbol)))
    }
}

/// Whether the cells draw a line under the header, as in Markdown or from a database's shell.
fn is_rule(cells: &Labels) -> bool {
    cells.iter().any(|cell| cell.contains("---"))
        && cells.iter().all(|cell| cell.bytes().all(|byte| b"-:+".contains(&byte)))
}
