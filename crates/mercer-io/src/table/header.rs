//! Finds the header among a file's first rows, if it has one, under any title.
//!
//! Each row is scored by the evidence that its cells are names and not values. A row below others
//! also pays for the evidence that those are data. The header is the best row with a positive score.

use std::cmp::Reverse;
use std::collections::HashSet;

use mercer_data::Labels;
use mercer_linalg::sort;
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
/// The score of a row with any word that comes again in its column.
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
    let found = || best_row((0..depth).map(evidence), &dialect.expected);
    let header = match dialect.header {
        Some(is_there) => is_there.then(|| found().unwrap_or(first_row)),
        None => found(),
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
        let has_form = row.has_header_form(is_first, expected);
        // Beside a known name, or in the form of a header, numbers are names too.
        let numbers = if known > 0 || has_form { 0 } else { row.numbers.len() };
        let score = weight * known as i64
            + WORD * row.words as i64
            + NUMBER * numbers as i64
            + RECURRING * i64::from(row.recurs)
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
#[derive(Default)]
struct Evidence<'a> {
    cells: Vec<&'a str>,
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
    /// Whether a word over another column comes again below, and all its words that do not.
    recurs: bool,
    novel: Vec<&'a str>,
}

impl<'a> Evidence<'a> {
    /// Of the first of `rows`.
    fn of(rows: &'a [Row], is_numeric: &'a [Option<bool>]) -> Self {
        let (own, below) = (&rows[0].cells, &rows[1..]);
        let mut row = Self { cells: own.iter().collect(), below, is_numeric, ..Self::default() };
        // The whole header may come again.
        let others = Vec::from_iter(below.iter().map(|row| &row.cells).filter(|&it| it != own));
        for (at, cell) in own.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let recurs = || others.iter().any(|other| at < other.len() && other.get(at) == cell);
            row.filled += 1;
            match (is_numeric.get(at).copied().flatten(), numeric_value(cell)) {
                (Some(true), _) if Missing::default().in_numeric(cell) => {}
                (Some(true), Some(number)) => row.numbers.push(number),
                (Some(false), _) if recurs() => row.recurs = true,
                (_, Some(_)) => {}
                (is_over_numbers, None) => {
                    row.words += usize::from(is_over_numbers == Some(true));
                    row.novel.push(cell);
                }
            }
        }
        let is_full = 2 * row.filled > is_numeric.iter().flatten().count();
        Self { is_regular: own.len() == is_numeric.len(), is_full, ..row }
    }

    /// A row of data may be cut short, or have many missing values.
    fn is_title(&self) -> bool {
        let is_data = self.words == 0 && !self.numbers.is_empty();
        !(self.is_full
            || (is_data && self.filled > 1)
            || (self.is_regular && (is_data || self.recurs)))
    }

    /// The forms of header with few words over numbers. It `is_first` if no whole row is above.
    fn has_header_form(&self, is_first: bool, expected: &Expected) -> bool {
        let Self { cells, numbers, words, is_numeric, .. } = self;
        let is_as_expected = |names: &[String]| cells.iter().eq(names.iter().take(cells.len()));
        let has_index = cells[0].is_empty();
        // pandas numbers the columns that have no names.
        let mut numbered = cells.iter().skip(has_index.into()).zip(0..);
        let counts_up = cells.len() > 2 && numbered.all(|(cell, at)| *cell == at.to_string());
        let is_all_text =
            !is_numeric.contains(&Some(true)) && !matches!(expected, Expected::NoHeader);
        // Years and wavelengths rise.
        let rises = numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b);
        let mut numeric = (0..is_numeric.len()).filter(|&at| is_numeric[at] == Some(true));
        (is_first && self.is_regular && (counts_up || is_all_text))
            || matches!(expected, Expected::Names(names) if cells.len() > 1 && is_as_expected(names))
            || (has_index && *words == 0 && numbers.is_empty())
            || (rises && (*words > 0 || (self.is_regular && numeric.all(|at| self.is_outlier(at)))))
    }

    /// Whether its number in a column is whole, and far outside the range of those below.
    fn is_outlier(&self, at: usize) -> bool {
        let rows = self.below.iter().filter(|row| at < row.cells.len());
        let mut below = Vec::from_iter(rows.filter_map(|row| numeric_value(row.cells.get(at))));
        sort::values(&mut below);
        let [least, _, .., most] = below[..] else { return false };
        let near = least - 2.0 * (most - least)..=most + 2.0 * (most - least);
        numeric_value(self.cells[at]).is_some_and(|it| it.fract() == 0.0 && !near.contains(&it))
    }

    /// Units stand over the numbers and over little else, and are short where they could be words.
    fn is_units(&self) -> bool {
        let Self { cells, is_numeric, .. } = self;
        let mut over_text = cells.iter().zip(*is_numeric).filter(|it| *it.1 == Some(false));
        let has_text = over_text.clone().next().is_some();
        let is_blank = has_text && over_text.all(|it| matches!(*it.0, "" | "-"));
        let is_symbol = |cell: &&str| cell.len() <= 3 || !cell.chars().all(char::is_alphabetic);
        let has_digits = cells.iter().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
        let are_symbols = self.words > 1 && cells.iter().all(is_symbol);
        self.numbers.is_empty() && self.words > 0 && !has_digits && (is_blank || are_symbols)
    }
}

/// Whether the cells draw a line under the header, as in Markdown or from a database's shell.
fn is_rule(cells: &Labels) -> bool {
    cells.iter().any(|cell| cell.contains("---"))
        && cells.iter().all(|cell| cell.bytes().all(|byte| b"-:+".contains(&byte)))
}
