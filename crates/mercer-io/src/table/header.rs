//! Finds the header among a file's first rows, if it has one, under any title.
//!
//! Each row is scored by the evidence that its cells are names and not values. A row below others
//! also pays for the evidence that those are data. The header is the best row with a positive score.

use std::cmp::Reverse;
use std::collections::HashSet;

use mercer_data::Labels;
use mercer_table::cell::{Missing, name_key, numeric_value};

use super::records::Position;
use super::sample::{Row, Sample};
use super::{Dialect, Expected, Skipped, USUAL_TARGETS};

/// How far down the header is looked for.
const DEPTH: usize = 100;

/// The score of a name that the caller expects, and of one that a target commonly has.
const EXPECTED_NAME: i64 = 35;
const USUAL_NAME: i64 = 6;
/// The scores of a word and of a number over a numeric column.
const WORD: i64 = 10;
const NUMBER: i64 = -10;
/// The score of a word that comes again in its column.
const RECURRING: i64 = -15;
/// The score of a row that has the form of a header, such as a series of years.
const FORM: i64 = 4;

/// What stands above a table's rows.
pub(super) struct Preamble {
    pub(super) header: Option<Labels>,
    pub(super) width: usize,
    /// Where the rows start.
    pub(super) body: Position,
    pub(super) skipped: Vec<Skipped>,
}

/// `has_commas` is whether they separate the cells.
pub(super) fn preamble(sample: &Sample, dialect: &Dialect, has_commas: bool) -> Preamble {
    let (rows, is_numeric) = (&sample.rows[..], &sample.numeric_columns()[..]);
    let depth = if dialect.skip.is_some() { 1 } else { DEPTH.min(rows.len()) };
    let evidence = |row: usize| Evidence::of(&rows[row..], is_numeric);
    let first_row = (0..depth).find(|&row| !evidence(row).is_title()).unwrap_or(0);
    let header = match dialect.header {
        Some(false) => None,
        forced => {
            best_row((0..depth).map(evidence), &dialect.expected).or(forced.map(|_| first_row))
        }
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
        return Preamble { header: None, width, body: rows[start].start, skipped };
    };
    let Row { cells, end: mut body, .. } = rows[header].clone();
    match rows.get(header + 1) {
        Some(rule) if is_rule(&rule.cells) => body = rule.end,
        Some(units) if evidence(header + 1).is_units() => {
            skipped.push(Skipped::Units(units.start.line));
            body = units.end;
        }
        _ => {}
    }
    // R names no column of row names. With commas, the extra cell may be half of a number.
    let lacks_first =
        cells.len() + 1 == sample.width && !has_commas && is_numeric[cells.len()].is_some();
    // A separator may end the header alone.
    let unused = (sample.width..cells.len()).rev().take_while(|&at| cells.get(at).is_empty());
    let names = cells.iter().take(cells.len() - unused.count());
    let names: Labels = lacks_first.then_some("").into_iter().chain(names).collect();
    Preamble { width: names.len(), header: Some(names), body, skipped }
}

/// Of rows with a positive score, the best by expected names, then by width, then by score.
fn best_row<'a>(rows: impl Iterator<Item = Evidence<'a>>, expected: &Expected) -> Option<usize> {
    let names: &[String] = if let Expected::Names(names) = expected { names } else { &[] };
    let (keys, weight): (HashSet<_>, _) = match names {
        [] => (USUAL_TARGETS.map(name_key).into(), USUAL_NAME),
        _ => (names.iter().map(|name| name_key(name)).collect(), EXPECTED_NAME),
    };
    let (mut best, mut data_above, mut is_first) = (None, 0, true);
    for (at, row) in rows.enumerate() {
        let known = row.novel.iter().filter(|cell| keys.contains(&name_key(cell))).count();
        // pandas numbers the columns that have no names.
        let mut cells = row.cells.iter().skip(row.has_index().into()).zip(0..);
        let counts_up = row.cells.len() > 2 && cells.all(|(cell, at)| cell == at.to_string());
        let is_as_expected =
            row.cells.len() > 1 && row.cells.iter().eq(names.iter().take(row.cells.len()));
        let is_all_text =
            !row.is_numeric.contains(&Some(true)) && !matches!(expected, Expected::NoHeader);
        let has_form = (is_first && row.is_regular && (counts_up || is_all_text))
            || is_as_expected
            || (row.has_index() && row.words == 0 && row.numbers.is_empty())
            || row.is_series();
        // Beside a known name, or in a series, numbers are names too.
        let numbers = if known > 0 || has_form { 0 } else { row.numbers.len() };
        let score = weight * known as i64
            + WORD * row.words as i64
            + NUMBER * numbers as i64
            + RECURRING * row.recurring as i64
            + FORM * i64::from(has_form);
        if score > data_above && (row.is_full || known > 0) {
            let known = known.min(names.len());
            best = best.max(Some((known, row.is_regular, score, row.filled, Reverse(at))));
        }
        if row.is_full && row.is_regular {
            (data_above, is_first) = (data_above - score.min(0), false);
        }
        if data_above > (weight + WORD) * row.is_numeric.len() as i64 {
            break;
        }
    }
    best.map(|(.., Reverse(at))| at)
}

/// How a row's cells sit in their columns.
struct Evidence<'a> {
    cells: &'a Labels,
    below: &'a [Row],
    /// Whether each column holds numbers or dates. `None` if it is empty.
    is_numeric: &'a [Option<bool>],
    /// Whether it has the table's width, and whether it fills most columns.
    is_regular: bool,
    is_full: bool,
    filled: usize,
    /// Its numbers over numeric columns, and how many words it has over those.
    numbers: Vec<f64>,
    words: usize,
    /// How many of its words over other columns come again below, and all its words that do not.
    recurring: usize,
    novel: Vec<&'a str>,
}

impl<'a> Evidence<'a> {
    /// Of the first of `rows`.
    fn of(rows: &'a [Row], is_numeric: &'a [Option<bool>]) -> Self {
        let (cells, below) = (&rows[0].cells, &rows[1..]);
        // The whole header may come again.
        let others = Vec::from_iter(below.iter().map(|row| &row.cells).filter(|&it| it != cells));
        let (mut filled, mut words, mut recurring) = (0, 0, 0);
        let (mut numbers, mut novel) = (Vec::new(), Vec::new());
        for (at, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let recurs = || others.iter().any(|other| at < other.len() && other.get(at) == cell);
            filled += 1;
            match (is_numeric.get(at).copied().flatten(), numeric_value(cell)) {
                (Some(true), _) if Missing::default().in_numeric(cell) => {}
                (Some(true), Some(number)) => numbers.push(number),
                (Some(false), _) if recurs() => recurring += 1,
                (_, Some(_)) => {}
                (is_over_numbers, None) => {
                    words += usize::from(is_over_numbers == Some(true));
                    novel.push(cell);
                }
            }
        }
        let is_regular = cells.len() == is_numeric.len();
        let is_full = 2 * filled > is_numeric.iter().flatten().count();
        Self {
            cells,
            below,
            is_numeric,
            is_regular,
            is_full,
            filled,
            numbers,
            words,
            recurring,
            novel,
        }
    }

    fn has_index(&self) -> bool {
        self.cells.get(0).is_empty()
    }

    /// A row of data may be cut short, or have many missing values.
    fn is_title(&self) -> bool {
        let has_data = self.words == 0 && !self.numbers.is_empty() && self.filled > 1;
        let fits = self.recurring > 0 || (self.words == 0 && !self.numbers.is_empty());
        !(self.is_full || has_data || (self.is_regular && fits))
    }

    /// Whether its numbers rise, as years and wavelengths do, and either stand beside a name or are
    /// all whole and far outside the range of their columns.
    fn is_series(&self) -> bool {
        let is_outlier = |at: usize| {
            let rows = self.below.iter().filter(|row| at < row.cells.len());
            let mut below = Vec::from_iter(rows.filter_map(|row| numeric_value(row.cells.get(at))));
            below.sort_by(f64::total_cmp);
            let [least, _, .., most] = below[..] else { return false };
            let near = least - 2.0 * (most - least)..=most + 2.0 * (most - least);
            numeric_value(self.cells.get(at))
                .is_some_and(|it| it.fract() == 0.0 && !near.contains(&it))
        };
        let mut numeric =
            (0..self.is_numeric.len()).filter(|&at| self.is_numeric[at] == Some(true));
        let rises = self.numbers.len() > 1 && self.numbers.is_sorted_by(|a, b| a < b);
        rises && (self.words > 0 || (self.is_regular && numeric.all(is_outlier)))
    }

    /// Units stand over the numbers and over little else, and are short where they could be words.
    fn is_units(&self) -> bool {
        let mut over_text =
            self.cells.iter().zip(self.is_numeric).filter(|(_, is)| **is == Some(false));
        let is_blank =
            over_text.clone().next().is_some() && over_text.all(|it| matches!(it.0, "" | "-"));
        let is_symbol = |cell: &str| cell.len() <= 3 || !cell.chars().all(char::is_alphabetic);
        let has_digits =
            self.cells.iter().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
        let are_symbols = self.words > 1 && self.cells.iter().all(is_symbol);
        self.numbers.is_empty() && self.words > 0 && !has_digits && (is_blank || are_symbols)
    }
}

/// Whether the cells draw a line under the header, as in Markdown or from a database's shell.
fn is_rule(cells: &Labels) -> bool {
    cells.iter().any(|cell| cell.contains("---"))
        && cells.iter().all(|cell| cell.bytes().all(|byte| b"-:+".contains(&byte)))
}
