//! The rows of delimited text, a record at a time, with its comments, blank lines and footer.
//! Blocks that have none of those take the [`fast_path`](super::fast_path).

use std::io::Read;

use mercer_linalg::threads::par_map;
use mercer_table::{Column, Places, TableBuilder};

use super::body::{Body, FOOTER_ROWS, Kind, Record};
use super::fast_path::FastPath;
use super::quotes::RowPattern;
use super::records::{NO_SEPARATOR, Position, Quoting, Splitter, Syntax};
use super::window::Window;
use super::{Dialect, Rows, Skipped, TableReader, header, sniff};
use crate::blocks::{BLOCK_BYTES, lines};
use crate::source::{Source, decoded};
use crate::{Cause, Error, Place, Result};

/// How many blocks the threads share at a time.
const MOST_BLOCKS: usize = 32;

struct Delimited<'a> {
    text: Text<'a>,
    body: Body,
    /// To find stray quotes by, unless the caller has said what quotes are.
    pattern: Option<RowPattern>,
    /// The lines of empty cells since the last row. They are rows too if another follows.
    empty_lines: Vec<usize>,
    blank_lines: usize,
}

/// The text, and the record that was last split from it.
struct Text<'a> {
    window: Window<'a>,
    splitter: Splitter,
}

impl<'a> TableReader<'a> {
    /// Reads plain UTF-8 or marked UTF-16 that is known to be a table. Errors call it `name`.
    /// For a file of any kind, use [`open`](crate::open).
    pub fn from_text(
        text: impl Read + Send + 'a,
        name: &str,
        dialect: &Dialect,
    ) -> Result<Self, Error> {
        Self::delimited(decoded(Box::new(text), None), name, dialect).map_err(|it| it.in_file(name))
    }

    pub(crate) fn delimited(text: Source<'a>, name: &str, dialect: &Dialect) -> Result<Self> {
        let mut window = Window::new(text);
        while window.next.line <= dialect.skip.unwrap_or(0) && window.has_more()? {
            window.skip_line();
        }
        window.forget();
        // Enough rows to judge by, even if they are very wide.
        let is_short =
            |text: &str| text.len() < 8 << 20 && lines(text.as_bytes()).nth(20).is_none();
        while window.extend(BLOCK_BYTES)? && is_short(&window.text) {}

        let (syntax, sample) = sniff::find(&window.text, window.next, dialect)?;
        let preamble = header::preamble(&sample, dialect, syntax.separator == b',');
        window.next = preamble.body;
        let pattern =
            dialect.quote.is_none().then(|| RowPattern::of(&sample, &window.text, syntax));
        // A separator may end each row, though not the header.
        let last = &sample.rows[sample.rows.len() - 1].cells;
        let is_trailed = sample.width > preamble.width && last.iter().last() == Some("");
        let width = Some(if is_trailed { sample.width } else { preamble.width });
        let text = Text { window, splitter: Splitter::new(Syntax { width, ..syntax }) };
        let (width, body) = (preamble.width, Body::new(preamble, sample));
        let mut header = body.names();
        // NumPy writes its header as a comment.
        if let Some([first, ..]) = header.as_deref_mut()
            && let Some(name) = first.strip_prefix("# ").filter(|name| !name.starts_with("of "))
        {
            *first = name.into();
        }
        let rows = Delimited { text, body, pattern, empty_lines: Vec::new(), blank_lines: 0 };
        let separator = (syntax.separator != NO_SEPARATOR).then_some(syntax.separator.into());
        Ok(Self {
            name: name.into(),
            header,
            width,
            separator,
            quote: dialect.quote,
            rows: Box::new(rows),
        })
    }
}

impl Record for Text<'_> {
    #[inline]
    fn cells(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.splitter.cells(&self.window.text)
    }

    fn is_followed_only_by(&mut self, test: impl Fn(&[&str]) -> bool) -> Result<bool> {
        self.window.extend(BLOCK_BYTES.saturating_sub(self.window.rest().len()))?;
        let syntax = Syntax { quoting: Quoting::WithinLine, ..self.splitter.syntax };
        let (mut splitter, mut filled) = (Splitter::new(syntax), 0);
        Ok(self.window.rest().split(['\n', '\r']).all(|line| {
            splitter.split_line(line).map(Vec::from_iter).is_some_and(|cells| {
                let is_empty = cells.iter().all(|cell| cell.is_empty());
                filled += usize::from(!is_empty);
                is_empty || (filled <= FOOTER_ROWS && test(&cells))
            })
        }))
    }
}

impl Text<'_> {
    /// Splits the next record, and returns where it started.
    fn next_record(&mut self) -> Result<Option<Position>> {
        let window = &mut self.window;
        while window.has_more()? {
            let (start, place) = (window.next, Place::Line(window.next.line));
            let split = self.splitter.split(&window.text, start);
            if let Some(end) = split.map_err(|cause| cause.at(place))? {
                window.next = end;
                return Ok(Some(start));
            }
            window.forget();
            if !window.extend(window.text.len())? {
                return Err(Cause::OpenQuote.at(place));
            }
        }
        Ok(None)
    }

    /// The record that started at `start`, as it was written.
    fn since(&self, start: Position) -> &str {
        &self.window.text[start.offset..self.window.next.offset]
    }

    /// Whether the record is a comment, a code fence or a rule, if it is no row.
    fn is_comment(&self) -> bool {
        let first = self.cells().find(|cell| !cell.is_empty()).unwrap_or_default();
        let is_comment = first.starts_with('#') && (first.len() == 1 || first.contains([' ', '=']));
        is_comment || first.starts_with("```") || first.starts_with("+---")
    }
}

impl Delimited<'_> {
    /// Whether the record that started at `start` is one of the table's rows.
    fn is_row(&mut self, start: Position) -> Result<bool> {
        let (text, width, place) = (&mut self.text, self.body.width, Place::Line(start.line));
        let (found, last_line) = (text.cells().len(), text.window.next.line - 1);
        let has_rows = |pattern: &RowPattern| pattern.matches_lines(text.since(start));
        if last_line > start.line && self.pattern.as_ref().is_some_and(has_rows) {
            return Err(Cause::QuotedRows { last_line }.at(place));
        } else if found != width && text.is_comment() {
            return Ok(false);
        }
        match self.body.kind(text, start.line)? {
            Kind::Other => Ok(false),
            Kind::Empty => {
                // In a table of one column, "" is how a missing cell is written.
                let is_quoted = width == 1 && text.since(start).starts_with('"');
                self.empty_lines
                    .extend((found > 1 || (width == 1 && !is_quoted)).then_some(start.line));
                Ok(is_quoted)
            }
            Kind::Row if found == width => Ok(true),
            Kind::Row if found > width && text.cells().skip(width).all(str::is_empty) => Ok(true),
            Kind::Row => Err(self.ragged(start).at(place)),
        }
    }

    /// Why the record that started at `start` has the wrong number of cells.
    fn ragged(&self, start: Position) -> Cause {
        let (found, expected) = (self.text.cells().len(), self.body.width);
        let mut splitter =
            Splitter::new(Syntax { quoting: Quoting::None, ..self.text.splitter.syntax });
        let unquoted = splitter.split_line(self.text.since(start)).map(|cells| cells.len());
        match self.text.window.next.line - 1 {
            _ if unquoted != Some(expected) => Cause::Ragged { found, expected },
            last_line if last_line > start.line => Cause::StrayQuote { last_line },
            _ => Cause::QuotedSeparator { found, expected },
        }
    }
}

impl Rows for Delimited<'_> {
    fn read(&mut self, count: usize, columns: &mut [Column]) -> Result<Places> {
        let mut places = Places::default();
        while columns[0].len() < count
            && let Some(start) = self.text.next_record()?
        {
            if self.is_row(start)? {
                if self.body.width == 1 {
                    self.blank_lines += self.empty_lines.drain(..).count();
                }
                for line in self.empty_lines.drain(..) {
                    places.record(columns[0].len(), Place::Line(line));
                    columns.iter_mut().for_each(|column| column.push(""));
                }
                places.record(columns[0].len(), Place::Line(start.line));
                let cells = columns.iter_mut().zip(self.text.cells());
                cells.for_each(|(column, cell)| column.push(cell));
            }
        }
        Ok(places)
    }

    fn read_into(&mut self, builder: &mut TableBuilder) -> Result<usize> {
        let names = self.body.header.as_ref();
        let first_name = names.and_then(|names| names.iter().find(|name| !name.is_empty()));
        let fast_path =
            FastPath { syntax: self.text.splitter.syntax, width: self.body.width, first_name };
        let (window, mut total) = (&mut self.text.window, 0);
        // One block first, so that a file that is seldom regular wastes little.
        let mut blocks = window.take_blocks(1)?;
        loop {
            let (next, read) = rayon::join(
                || window.take_blocks(MOST_BLOCKS.min(2 * blocks.len())),
                || par_map(&blocks, |block| fast_path.read(block, builder)),
            );
            let (chunks, counts): (Vec<_>, Vec<usize>) =
                read.into_iter().map_while(|read| read).unzip();
            let (rows, mut places) = (counts.iter().sum(), Places::default());
            places.record(0, Place::Line(window.next.line));
            builder.append(&chunks, rows, &places)?;
            (total, window.next.line) = (total + rows, window.next.line + rows);
            if rows == 0 || chunks.len() < blocks.len() {
                window.give_back(blocks.drain(chunks.len()..).chain(next?));
                self.body.is_single_spaced |= total > 0;
                return Ok(total);
            }
            blocks = next?;
        }
    }

    fn skipped(&self) -> Vec<Skipped> {
        let blank = (self.blank_lines > 0).then_some(Skipped::BlankLines(self.blank_lines));
        let end = Some(self.empty_lines.len()).filter(|&count| count > 0 && self.body.width > 1);
        self.body.skipped.iter().copied().chain(blank).chain(end.map(Skipped::EmptyEnd)).collect()
    }
}
