//! Splits text into records of trimmed cells, and counts its lines. `csv-core` reads the quotes.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use memchr::{memchr, memchr2, memmem};

use super::MAX_COLUMNS;
use crate::blocks::lines;
use crate::{Cause, MAX_LINE_BYTES};

/// The separator of a table with one column: a byte that UTF-8 never has.
pub(super) const NO_SEPARATOR: u8 = 0xff;

/// How a line is parted into cells.
#[derive(Clone, Copy)]
pub(super) struct Syntax {
    pub(super) separator: u8,
    /// As in `::`. Quotes then protect nothing.
    pub(super) is_doubled: bool,
    pub(super) quoting: Quoting,
}

/// How far the quote that starts a cell may reach.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    /// It is text.
    None,
    /// It is text unless the same line closes it.
    WithinLine,
    AcrossLines,
}

/// A position in the text, with the number of its line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub(super) offset: usize,
    pub(super) line: usize,
}

impl Mark {
    /// The start of the next line, where the line that starts here ends at `end`.
    pub(super) fn past(self, end: usize, text: &str) -> Self {
        let line_end = if text[end..].starts_with("\r\n") { 2 } else { 1 };
        Self { offset: text.len().min(end + line_end), line: self.line + 1 }
    }
}

/// Where a cell's text is.
enum Span {
    Plain(Range<usize>),
    Unquoted(Range<usize>),
}

/// Holds the last record that it split, as spans of the text.
pub(super) struct Splitter {
    pub(super) syntax: Syntax,
    /// Made at the first quote, since its tables take longer than a small file does.
    quotes: Option<csv_core::Reader>,
    scratch: Vec<u8>,
    unquoted: String,
    spans: Vec<Span>,
}

impl Splitter {
    pub(super) fn new(syntax: Syntax) -> Self {
        Self {
            syntax,
            quotes: None,
            scratch: Vec::new(),
            unquoted: String::new(),
            spans: Vec::new(),
        }
    }

    /// The cells of the record that was last split from `text`.
    #[inline]
    pub(super) fn cells<'a>(
        &'a self,
        text: &'a str,
    ) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.spans.iter().map(move |span| {
            let (Span::Plain(range) | Span::Unquoted(range)) = span;
            let source = if matches!(span, Span::Plain(_)) { text } else { &self.unquoted };
            &source[range.clone()]
        })
    }

    /// The cells of one line.
    pub(super) fn split_line<'a>(
        &'a mut self,
        line: &'a str,
    ) -> Option<impl ExactSizeIterator<Item = &'a str> + Clone> {
        self.split(line, Mark { offset: 0, line: 1 }).ok()??;
        Some(self.cells(line))
    }

    /// Splits the record at `start`, and returns where the next one starts. `None` means that the
    /// text ends within quotes.
    pub(super) fn split(&mut self, text: &str, mut start: Mark) -> Result<Option<Mark>, Cause> {
        self.spans.clear();
        self.unquoted.clear();
        let (bytes, mut at) = (text.as_bytes(), start.offset);
        let Syntax { separator, is_doubled, quoting } = self.syntax;
        let is_padding = |&byte: &u8| byte == b' ' || (byte == b'\t' && separator != b'\t');
        let line_end = |at: usize| {
            memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |length| at + length)
        };
        let mut end = line_end(at);
        loop {
            // A quote opens a cell even after spaces.
            while bytes.get(at).is_some_and(is_padding) {
                at += 1;
            }
            let has_quote = bytes.get(at) == Some(&b'"') && quoting != Quoting::None;
            let reach = if quoting == Quoting::WithinLine { end } else { bytes.len() };
            if is_doubled {
                let length = memmem::find(&bytes[at..end], &[separator; 2]).unwrap_or(end - at);
                let cell = trimmed(text, at..at + length);
                let is_quoted = has_quote
                    && text[cell.clone()][1..].find('"') == Some(cell.len().wrapping_sub(2));
                let cell =
                    if is_quoted { trimmed(text, cell.start + 1..cell.end - 1) } else { cell };
                self.spans.push(Span::Plain(cell));
                at = end.min(at + length + 1);
            } else if has_quote && let Some(length) = self.unquote(&bytes[at..reach], start.line)? {
                if at + length > end {
                    start.line += lines(&bytes[at..at + length]).count() - 1;
                    end = line_end(at + length);
                }
                at += length;
            } else if has_quote && quoting == Quoting::AcrossLines {
                let is_long = bytes.len() - start.offset > MAX_LINE_BYTES;
                return if is_long { Err(Cause::OpenQuote) } else { Ok(None) };
            } else if separator != b' ' {
                let stop = next_of(separator, bytes, at, end);
                self.spans.push(Span::Plain(trimmed(text, at..stop)));
                at = stop;
            } else if at < end {
                let stop = at + bytes[at..end].iter().take_while(|byte| !is_padding(byte)).count();
                self.spans.push(Span::Plain(trimmed(text, at..stop)));
                at = stop;
            }
            if self.spans.len() > MAX_COLUMNS {
                return Err(Cause::ManyColumns);
            } else if at == end {
                return check_length(end - start.offset).map(|()| Some(start.past(end, text)));
            }
            at += 1;
        }
    }

    /// Takes the quoted cell that `text` starts with, on this `line`, and returns its length there.
    fn unquote(&mut self, text: &[u8], line: usize) -> Result<Option<usize>, Cause> {
        let build = || ReaderBuilder::new().delimiter(self.syntax.separator).build();
        let quotes = self.quotes.get_or_insert_with(build);
        quotes.reset();
        self.scratch.resize(self.scratch.len().max(text.len() + 1), 0);
        let (result, read, written) = quotes.read_field(text, &mut self.scratch);
        let length = read - usize::from(matches!(result, ReadFieldResult::Field { .. }));
        let cell = text[..length].trim_ascii_end();
        let is_even = cell.iter().filter(|&&byte| byte == b'"').count() % 2 == 0;
        if result == ReadFieldResult::InputEmpty && !is_even {
            return Ok(None);
        } else if !(is_even && cell.ends_with(b"\"")) && lines(cell).count() > 1 {
            // A stray quote has run on into the quotes of a later row.
            return Err(Cause::StrayQuote { last_line: line + lines(cell).count() - 1 });
        }
        let start = self.unquoted.len();
        self.unquoted.push_str(&String::from_utf8_lossy(&self.scratch[..written]));
        self.spans.push(Span::Unquoted(trimmed(&self.unquoted, start..self.unquoted.len())));
        Ok(Some(length))
    }
}

fn check_length(bytes: usize) -> Result<(), Cause> {
    if bytes > MAX_LINE_BYTES { Err(Cause::LongLine) } else { Ok(()) }
}

/// The first position from `start` that holds `stop`, or else `end`. Most cells are too short to
/// repay a call to `memchr`, so sixteen bytes are first looked at as one number.
#[inline]
pub(super) fn next_of(stop: u8, text: &[u8], start: usize, end: usize) -> usize {
    const ONES: u128 = u128::MAX / 255;
    if let Some(word) = text[start..].first_chunk() {
        let other = u128::from_le_bytes(*word) ^ (ONES * u128::from(stop));
        // The lowest byte that is 0 is the lowest to gain its top bit.
        let hits = other.wrapping_sub(ONES) & !other & (ONES << 7);
        if hits != 0 {
            return end.min(start + hits.trailing_zeros() as usize / 8);
        }
    }
    memchr(stop, &text[start..end]).map_or(end, |length| start + length)
}

#[inline(always)]
pub(super) fn trimmed(text: &str, cell: Range<usize>) -> Range<usize> {
    #[cold]
    fn with_care(text: &str, cell: Range<usize>) -> Range<usize> {
        // Files joined with `cat` have byte-order marks in the middle, and DOS ends one with ^Z.
        let is_padding =
            |char: char| char.is_whitespace() || matches!(char, '\0' | '\x1a' | '\u{feff}');
        let rest = text[cell.clone()].trim_start_matches(is_padding);
        let start = cell.end - rest.len();
        start..start + rest.trim_end_matches(is_padding).len()
    }
    let is_bare = |at: usize| text.as_bytes()[at].is_ascii_graphic();
    if cell.is_empty() || (is_bare(cell.start) && is_bare(cell.end - 1)) {
        cell
    } else {
        with_care(text, cell)
    }
}
