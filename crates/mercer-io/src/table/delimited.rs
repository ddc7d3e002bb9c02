//! The rows of delimited text, a record at a time, with its comments, gaps and totals. Blocks that
//! have none of those go the quick way, through [`regular`](super::regular).

use mercer_data::{Labels, Places};
use mercer_table::Gathering;
use rayon::prelude::*;

use super::header::Top;
use super::records::{Mark, NO_SEPARATOR, Splitter};
use super::regular::Shape;
use super::totals::{may_be_totals, sums_up};
use super::window::Window;
use super::{Dialect, Rows, Skipped, TableReader, layout};
use crate::blocks::{BLOCK_BYTES, lines};
use crate::error::Fault;
use crate::{Cause, Place, Source};

/// How many blocks the threads share at a time.
const MOST_BLOCKS: usize = 32;

struct Delimited<'a> {
    window: Window<'a>,
    width: usize,
    splitter: Splitter,
    header: Option<Labels>,
    /// To judge a last row by.
    first_rows: Vec<Labels>,
    skipped: Vec<Skipped>,
    /// The lines of empty cells since the last row. They are rows too if another follows.
    empty_lines: Vec<usize>,
    blank_lines: usize,
    /// Whether `Total` has been seen to be data.
    has_total: bool,
}

impl<'a> TableReader<'a> {
    pub(crate) fn delimited(
        text: Source<'a>,
        name: &str,
        dialect: &Dialect,
    ) -> Result<Self, Fault> {
        let mut window = Window::new(text);
        while window.next.line <= dialect.skip.unwrap_or(0) && window.has_more()? {
            window.skip_line();
        }
        window.forget();
        // Enough rows to judge by, even if they are very wide.
        let is_short =
            |text: &str| text.len() < 8 << 20 && lines(text.as_bytes()).nth(20).is_none();
        while window.extend(BLOCK_BYTES)? && is_short(&window.text) {}

        let (Top { header, width, body, skipped }, sample) =
            layout::find(&window.text, window.next, dialect)?;
        window.next = body;
        let names = header.as_ref().map(|header| {
            let mut names: Vec<String> = header.iter().map(Into::into).collect();
            // NumPy writes its header as a comment.
            if let Some(name) = names[0].strip_prefix("# ").filter(|name| !name.starts_with("of "))
            {
                names[0] = name.into();
            }
            names
        });
        let (separator, below) = (sample.separator, sample.rows.into_iter());
        let below = below.filter(|row| row.start.offset >= body.offset);
        let rows = Delimited {
            window,
            width,
            splitter: Splitter::new(separator),
            header,
            first_rows: below.map(|row| row.cells).collect(),
            skipped,
            empty_lines: Vec::new(),
            blank_lines: 0,
            has_total: false,
        };
        let separator = (separator != NO_SEPARATOR).then_some(separator.into());
        Ok(Self { name: name.into(), header: names, width, separator, rows: Box::new(rows) })
    }
}

impl Delimited<'_> {
    fn cells(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.splitter.cells(&self.window.text)
    }

    /// Splits the next record, and returns where it started.
    fn next_record(&mut self) -> Result<Option<Mark>, Fault> {
        let window = &mut self.window;
        while window.has_more()? {
            let (start, place) = (window.next, Place::Line(window.next.line));
            if let Some(end) =
                self.splitter.split(&window.text, start).map_err(|cause| cause.at(place))?
            {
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

    /// Whether the record that started at `start` is one of the table's rows.
    fn is_row(&mut self, start: Mark) -> Result<bool, Fault> {
        let (found, width) = (self.cells().len(), self.width);
        let Some(first) = self.cells().find(|cell| !cell.is_empty()) else {
            // In a table of one column, "" is how a missing cell is written.
            let is_quoted = width == 1 && self.window.text[start.offset..].starts_with('"');
            self.empty_lines
                .extend((found > 1 || (width == 1 && !is_quoted)).then_some(start.line));
            return Ok(is_quoted);
        };
        let is_comment = first.starts_with('#') && (first.len() == 1 || first.contains([' ', '=']));
        let is_remark = found != width && (is_comment || first.starts_with("```"));
        let is_header =
            self.header.as_ref().is_some_and(|header| self.cells().take(width).eq(header.iter()));
        if is_remark || is_header || (may_be_totals(first) && self.is_totals(start)?) {
            return Ok(false);
        } else if found < width
            || (found > width && self.cells().skip(width).any(|cell| !cell.is_empty()))
        {
            return Err(Cause::Ragged { found, expected: width }.at(Place::Line(start.line)));
        }
        Ok(true)
    }

    /// Whether a record that starts with `Total` is the first to do so, is the last of the file,
    /// and sums up the others.
    fn is_totals(&mut self, start: Mark) -> Result<bool, Fault> {
        if std::mem::replace(&mut self.has_total, true) {
            return Ok(false);
        }
        self.window.extend(BLOCK_BYTES)?;
        let is_last = self.window.rest().bytes().all(|byte| b" \t\r\n,;|`\"".contains(&byte));
        let cells = Vec::from_iter(self.cells().take(self.width));
        let is_totals = is_last && (cells.len() < self.width || sums_up(&cells, &self.first_rows));
        self.skipped.extend(is_totals.then_some(Skipped::Totals(start.line)));
        Ok(is_totals)
    }
}

impl Rows for Delimited<'_> {
    fn read(
        &mut self,
        count: usize,
        columns: &mut [Labels],
        places: &mut Places,
    ) -> Result<(), Fault> {
        while columns[0].len() < count
            && let Some(start) = self.next_record()?
        {
            if self.is_row(start)? {
                if self.width == 1 {
                    self.blank_lines += self.empty_lines.drain(..).count();
                }
                for line in self.empty_lines.drain(..) {
                    places.record(columns[0].len(), Place::Line(line));
                    columns.iter_mut().for_each(|column| column.push(""));
                }
                places.record(columns[0].len(), Place::Line(start.line));
                columns.iter_mut().zip(self.cells()).for_each(|(column, cell)| column.push(cell));
            }
        }
        Ok(())
    }

    fn gather(&mut self, whole: &mut Gathering) -> Result<usize, Fault> {
        let first_name =
            self.header.as_ref().and_then(|header| header.iter().find(|name| !name.is_empty()));
        let shape = Shape { separator: self.splitter.separator, width: self.width, first_name };
        let (window, mut total) = (&mut self.window, 0);
        // One block first, so that a file that is seldom regular wastes little.
        let mut blocks = window.take_blocks(1)?;
        loop {
            let (next, read) = rayon::join(
                || window.take_blocks(MOST_BLOCKS.min(2 * blocks.len())),
                || blocks.par_iter().map(|block| shape.read(block, whole)).collect::<Vec<_>>(),
            );
            let (pieces, counts): (Vec<_>, Vec<usize>) =
                read.into_iter().map_while(|read| read).unzip();
            let (rows, mut places) = (counts.iter().sum(), Places::default());
            places.record(0, Place::Line(window.next.line));
            whole.append(&pieces, rows, &places)?;
            (total, window.next.line) = (total + rows, window.next.line + rows);
            if rows == 0 || pieces.len() < blocks.len() {
                window.give_back(blocks.drain(pieces.len()..).chain(next?));
                return Ok(total);
            }
            blocks = next?;
        }
    }

    fn skipped(&self) -> Vec<Skipped> {
        let blank = (self.blank_lines > 0).then_some(Skipped::BlankLines(self.blank_lines));
        let end = Some(self.empty_lines.len()).filter(|&count| count > 0 && self.width > 1);
        self.skipped.iter().copied().chain(blank).chain(end.map(Skipped::EmptyEnd)).collect()
    }
}
