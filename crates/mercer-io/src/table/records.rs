//! Splits text into records of trimmed cells, and counts its lines.

use std::ops::Range;

use memchr::{memchr, memchr2, memmem};

use crate::blocks::lines;
use crate::{Cause, MAX_COLUMNS, MAX_LINE_BYTES};

/// The separator of a table with one column: a byte that UTF-8 never has.
pub(super) const NO_SEPARATOR: u8 = 0xff;

/// How a line is split into cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Syntax {
    pub(super) separator: u8,
    /// As in `::`. Quotes then protect nothing.
    pub(super) is_doubled: bool,
    pub(super) quoting: Quoting,
    /// Whether whole lines are in quotes, as Excel saves a file that it opened as one column.
    pub(super) has_quoted_lines: bool,
    /// The cells in a row, once that is known.
    pub(super) width: Option<usize>,
}

/// How far the quote that starts a cell may reach.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Quoting {
    /// It is text.
    None,
    /// It is text unless the same line closes it.
    WithinLine,
    #[default]
    AcrossLines,
}

/// A position in the text, with the number of its line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    pub(super) offset: usize,
    pub(super) line: usize,
}

impl Position {
    /// The start of the next line, where the line that starts here ends at `end`.
    pub(super) fn past(self, end: usize, text: &str) -> Self {
        let line_end = if text[end..].starts_with("\r\n") { 2 } else { 1 };
        Self { offset: text.len().min(end + line_end), line: self.line + 1 }
    }
}

type Split = Result<Option<Position>, Cause>;

/// Where a cell's text is.
enum Span {
    Plain(Range<usize>),
    Unquoted(Range<usize>),
}

/// Holds the last record that it split, as spans of the text.
#[derive(Default)]
pub(super) struct Splitter {
    pub(super) syntax: Syntax,
    unquoted: String,
    spans: Vec<Span>,
    /// Whether a quote in it was out of place.
    is_malformed: bool,
}

impl Splitter {
    pub(super) fn new(syntax: Syntax) -> Self {
        Self { syntax, ..Self::default() }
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
        self.split(line, Position { offset: 0, line: 1 }).ok()??;
        Some(self.cells(line))
    }

    /// Splits the record at `start`, and returns where the next one starts. `None` means that the
    /// text ends within quotes. RFC 4180 comes first, and other dialects get what is no row by it.
    pub(super) fn split(&mut self, text: &str, start: Position) -> Split {
        let split = self.split_as(text, start, false);
        let Syntax { is_doubled, quoting, has_quoted_lines, width, .. } = self.syntax;
        let is_lone = matches!((&split, &self.spans[..]), (Ok(Some(_)), [Span::Unquoted(_)]));
        // Among other lines, Excel quotes only those that have quotes.
        let may_be_quoted = || has_quoted_lines || (width > Some(1) && self.unquoted.contains('"'));
        let line = || lines(&text.as_bytes()[start.offset..]).next().unwrap_or_default();
        let may_have_escapes =
            || !is_doubled && quoting != Quoting::None && line().contains(&b'\\');
        let retried = if is_lone && may_be_quoted() {
            self.split_quoted_line().then_some(split)
        } else if !self.is_row(&split) && may_have_escapes() {
            Some(self.split_as(text, start, true)).filter(|escaped| self.is_row(escaped))
        } else {
            return split;
        };
        retried.unwrap_or_else(|| self.split_as(text, start, false))
    }

    fn is_row(&self, split: &Split) -> bool {
        let has_width = self.syntax.width.is_none_or(|width| width == self.spans.len());
        matches!(split, Ok(Some(_))) && has_width && !self.is_malformed
    }

    /// Splits the record's one cell again, and says whether that gave a row.
    fn split_quoted_line(&mut self) -> bool {
        let line = std::mem::take(&mut self.unquoted);
        let split = self.split_as(&line, Position { offset: 0, line: 1 }, false);
        let offset = self.unquoted.len();
        self.unquoted.push_str(&line);
        for span in &mut self.spans {
            if let Span::Plain(range) = span {
                *span = Span::Unquoted(offset + range.start..offset + range.end);
            }
        }
        self.is_row(&split) && matches!(split, Ok(Some(end)) if end.offset == line.len())
    }

    fn split_as(&mut self, text: &str, mut start: Position, has_escapes: bool) -> Split {
        self.spans.clear();
        self.unquoted.clear();
        self.is_malformed = false;
        let (bytes, mut at) = (text.as_bytes(), start.offset);
        let Syntax { separator, is_doubled, quoting, .. } = self.syntax;
        let is_padding = |&byte: &u8| byte == b' ' || (byte == b'\t' && separator != b'\t');
        let line_end = |at: usize| {
            memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |length| at + length)
        };
        let is_long = move |end: usize| end - start.offset > MAX_LINE_BYTES;
        let (mut end, is_plain) = (line_end(at), !is_doubled && !has_escapes && separator != b' ');
        loop {
            // The usual cell starts with no space or quote, and a separator follows it.
            while is_plain
                && bytes.get(at).is_some_and(|&byte| byte > b'"')
                && let stop = next_of(separator, bytes, at, end)
                && stop < end
                && self.spans.len() <= MAX_COLUMNS
            {
                self.spans.push(Span::Plain(trimmed(text, at..stop)));
                at = stop + 1;
            }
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
            } else if (has_quote || (has_escapes && at < end))
                && let Some((length, is_malformed)) = self.unquote(&text[at..reach], has_escapes)
            {
                if at + length > end {
                    start.line += lines(&bytes[at..bytes.len().min(at + length + 1)]).count() - 1;
                    end = line_end(at + length);
                    if is_malformed {
                        // A stray quote has run on into the quotes of a later row.
                        return Err(Cause::StrayQuote { last_line: start.line });
                    }
                }
                (at, self.is_malformed) = (at + length, self.is_malformed || is_malformed);
            } else if has_quote && quoting == Quoting::AcrossLines {
                return if is_long(bytes.len()) { Err(Cause::OpenQuote) } else { Ok(None) };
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
                let next = Some(start.past(end, text));
                return if is_long(end) { Err(Cause::LongLine) } else { Ok(next) };
            }
            at += 1;
        }
    }

    /// Takes the cell that `text` starts with. Returns its length there, and whether it goes on after
    /// its closing quote. With `has_escapes`, a backslash protects a quote, a separator or a line
    /// break, as in MySQL, R and Spark. `\\` stays doubled, as it does in rows with no such escape.
    fn unquote(&mut self, text: &str, has_escapes: bool) -> Option<(usize, bool)> {
        let (bytes, start) = (text.as_bytes(), self.unquoted.len());
        let is_end = |byte| matches!(byte, b'\n' | b'\r') || byte == self.syntax.separator;
        let (mut is_open, mut closed_at) = (text.starts_with('"'), None);
        // The text from `copied` to `at` is still to be copied.
        let (mut copied, mut at) = (usize::from(is_open), usize::from(is_open));
        while let Some(&byte) = bytes.get(at).filter(|&&byte| is_open || !is_end(byte)) {
            let (is_dropped, step) = match (byte, bytes.get(at + 1)) {
                (b'"', Some(b'"')) if is_open => (true, 2),
                (b'"', _) if is_open => {
                    (is_open, closed_at) = (false, Some(at + 1));
                    (true, 1)
                }
                (b'\\', Some(&next)) if has_escapes => (next == b'"' || is_end(next), 2),
                _ => (false, 1),
            };
            if is_dropped {
                self.unquoted.push_str(&text[copied..at]);
                copied = at + 1;
            }
            at += step;
        }
        if is_open {
            return None;
        }
        self.unquoted.push_str(&text[copied..at]);
        self.spans.push(Span::Unquoted(trimmed(&self.unquoted, start..self.unquoted.len())));
        Some((at, closed_at.is_some_and(|closed| !text[closed..at].trim().is_empty())))
    }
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
    fn slowly(text: &str, cell: Range<usize>) -> Range<usize> {
        // Files joined with `cat` have byte-order marks in the middle, and DOS ends one with ^Z.
        let is_padding =
            |char: char| char.is_whitespace() || matches!(char, '\0' | '\x1a' | '\u{feff}');
        let rest = text[cell.clone()].trim_start_matches(is_padding);
        let start = cell.end - rest.len();
        start..start + rest.trim_end_matches(is_padding).len()
    }
    let is_bare = |at: usize| text.as_bytes()[at].is_ascii_graphic();
    let is_trimmed = cell.is_empty() || (is_bare(cell.start) && is_bare(cell.end - 1));
    if is_trimmed { cell } else { slowly(text, cell) }
}
