//! Finds the separator from a file's first lines: the one that gives the most lines to rows of one
//! width.

use std::collections::{BTreeMap, HashSet};

use mercer_table::cell::{is_number, name_key};

use super::quotes::RowPattern;
use super::records::{NO_SEPARATOR, Position, Quoting, Splitter, Syntax};
use super::sample::{Row, SAMPLE_ROWS, Sample};
use super::{Dialect, Expected, Quote};
use crate::blocks::lines;
use crate::{Cause, Fault, Labels, Place, Result};

/// Each separator, and whether it is doubled. Of two that do equally well the earlier wins, since
/// commas and colons are also found in numbers and text.
const SEPARATORS: [(u8, bool); 5] =
    [(b'\t', false), (b';', false), (b'|', false), (b',', false), (b':', true)];

/// The first lines, split in one way.
struct Candidate {
    syntax: Syntax,
    sample: Sample,
    /// How many of them belong to rows of the commonest width.
    regular_lines: usize,
    /// What ended the sample early.
    fault: Option<Fault>,
}

impl Candidate {
    /// Stray quotes count as text here, so that they hide neither the separator nor the header.
    /// The reader reports them when it comes to them.
    fn of(text: &str, start: Position, syntax: Syntax, quote: Option<Quote>) -> Self {
        let quoted = Self::split(text, start, syntax);
        let mut long = quoted.sample.rows.iter().filter(|row| row.end.line > row.start.line + 1);
        if quote.is_some() || (quoted.fault.is_none() && long.clone().next().is_none()) {
            return quoted;
        }
        let by_line = Self::split(text, start, Syntax { quoting: Quoting::WithinLine, ..syntax });
        let pattern = RowPattern::of(&quoted.sample, text, syntax);
        let has_strays = (by_line.is_table() && by_line.regular_lines > quoted.regular_lines)
            || long.any(|row| pattern.matches_lines(&text[row.start.offset..row.end.offset]));
        if has_strays { Self { syntax, ..by_line } } else { quoted }
    }

    fn split(text: &str, mut start: Position, syntax: Syntax) -> Self {
        let (mut splitter, mut rows, mut fault) = (Splitter::new(syntax), Vec::new(), None);
        while start.offset < text.len() && rows.len() < SAMPLE_ROWS {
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
        let width = widths.into_iter().max_by_key(|&(_, votes)| votes).map_or(1, |most| most.0);
        // Every candidate is judged on the same lines, however many rows it makes of them.
        let last = rows.first().map_or(0, |first| first.start.line + SAMPLE_ROWS);
        let judged = |row: &Row| {
            let own = lines(&text.as_bytes()[row.start.offset..row.end.offset]);
            own.take(last.saturating_sub(row.start.line)).filter(|line| !line.is_empty()).count()
        };
        let regular_lines = rows.iter().filter(|row| row.cells.len() == width).map(judged).sum();
        Self { syntax, sample: Sample { rows, width }, regular_lines, fault }
    }

    /// The table inside lines that are each in quotes. One column may have `"1,5"` or `"Doe, Jo"`.
    fn with_quoted_lines(&self, text: &str, start: Position, dialect: &Dialect) -> Option<Self> {
        let first = self.sample.rows.first()?.cells.get(0);
        let is_one_cell = is_number(first) || first.contains(", ") || self.syntax.separator == b' ';
        if self.is_table() || is_one_cell || dialect.quote.is_some() {
            return None;
        }
        let inner = Self::split(text, start, Syntax { has_quoted_lines: true, ..self.syntax });
        // With no header, two cells would pass for a model's one feature and its target.
        let least = if matches!(dialect.expected, Expected::NoHeader) { 3 } else { 2 };
        let width = inner.sample.rows.first()?.cells.len();
        (inner.is_table() && width == inner.sample.width && width >= least).then_some(inner)
    }

    /// Whether the last half of the rows, which no title reaches, is mostly of one width.
    fn is_table(&self) -> bool {
        let Sample { rows, width } = &self.sample;
        let last = &rows[rows.len() / 2..];
        let regular = last.iter().filter(|row| row.cells.len() == *width).count();
        *width > 1 && 2 * regular >= last.len()
    }
}

/// How the text separates its cells, and its first rows, of which there is at least one.
pub(super) fn find(text: &str, start: Position, dialect: &Dialect) -> Result<(Syntax, Sample)> {
    let quoting = match dialect.quote {
        Some(Quote::None) => Quoting::None,
        _ => Quoting::AcrossLines,
    };
    let candidate = |(separator, is_doubled)| {
        let syntax = Syntax { separator, is_doubled, quoting, ..Syntax::default() };
        let plain = Candidate::of(text, start, syntax, dialect.quote);
        plain.with_quoted_lines(text, start, dialect).unwrap_or(plain)
    };
    let found = match dialect.separator.or_else(|| declared(&text[start.offset..])) {
        Some(separator) => candidate((separator, dialect.is_doubled)),
        None => likeliest(candidate, dialect),
    };
    match found.sample.rows.is_empty() {
        true => Err(found.fault.unwrap_or(Cause::Empty.into())),
        false => Ok((found.syntax, found.sample)),
    }
}

/// The separator that a first line such as `sep=;` names, as it does for Excel.
fn declared(text: &str) -> Option<u8> {
    match *lines(text.as_bytes()).next()? {
        [b's', b'e', b'p', b'=', separator] if separator != b'"' => Some(separator),
        _ => None,
    }
}

fn likeliest(candidate: impl Fn((u8, bool)) -> Candidate, dialect: &Dialect) -> Candidate {
    let whole = candidate((NO_SEPARATOR, false));
    let mut usual = Vec::from(SEPARATORS.map(&candidate));
    let likely = dialect.likely_separator.map(|separator| (separator, false));
    let likely = likely.filter(|it| it.0 != b' ' && !SEPARATORS.contains(it));
    usual.extend(likely.map(&candidate).filter(Candidate::is_table));
    let keys: HashSet<_> = match &dialect.expected {
        Expected::Names(names) => names.iter().map(|name| name_key(name)).collect(),
        _ => HashSet::new(),
    };
    let is_named = |Row { cells, .. }: &Row| {
        cells.get(0).len() < 200 && keys.contains(&name_key(cells.get(0)))
    };
    let best = (0..usual.len()).rev().filter(|&at| usual[at].is_table());
    let best = best.max_by_key(|&at| usual[at].regular_lines);
    let refused = usual.iter().position(|it| it.sample.rows.is_empty() && it.fault.is_some());
    // One column of decimal commas has a header that no comma splits.
    let has_one_name = whole.sample.rows.first().is_some_and(is_named);
    match best.or(refused) {
        Some(at) if !has_one_name || usual[at].sample.width > 2 => usual.swap_remove(at),
        _ if whole.sample.rows.iter().any(is_named) => whole,
        _ => Some(candidate((b' ', false))).filter(Candidate::is_table).unwrap_or(whole),
    }
}
