//! The fast path through a block of text in which every line is one whole row. Any thread can take
//! such a block, since it needs nothing from the blocks before it. At the first line that is
//! anything else, the block is left to [`delimited`](super::delimited).

use memchr::{memchr, memchr2};
use mercer_table::{Chunk, TableBuilder};

use super::records::{Quoting, Syntax, next_of, trimmed};
use super::totals::{is_row_count, may_be_subtotal};

pub(super) struct FastPath<'a> {
    pub(super) syntax: Syntax,
    pub(super) width: usize,
    /// The header's first name, with which a header that comes again would start.
    pub(super) first_name: Option<&'a str>,
}

impl FastPath<'_> {
    /// The block's rows, and how many they are.
    pub(super) fn read(&self, block: &[u8], builder: &TableBuilder) -> Option<(Chunk, usize)> {
        let is_one_byte = self.syntax.separator != b' ' && !self.syntax.is_doubled;
        let text = str::from_utf8(block).ok().filter(|_| is_one_byte)?;
        let (mut chunk, mut rows, mut at) = (builder.chunk(), 0, 0);
        while at < block.len() {
            let end = at + memchr2(b'\n', b'\r', &block[at..])?;
            self.row(text, at, end, builder, &mut chunk)?;
            (rows, at) = (rows + 1, end + if block[end..].starts_with(b"\r\n") { 2 } else { 1 });
        }
        Some((chunk, rows))
    }

    #[inline]
    fn row(
        &self,
        text: &str,
        mut at: usize,
        end: usize,
        builder: &TableBuilder,
        chunk: &mut Chunk,
    ) -> Option<()> {
        let (bytes, separator, mut is_empty) = (text.as_bytes(), self.syntax.separator, true);
        for column in 0..self.width {
            if at > end {
                return None;
            }
            while bytes[at] == b' ' {
                at += 1;
            }
            let is_end = |byte| byte == separator || byte == bytes[end];
            if let Some(length) = chunk.put_number(column, &bytes[at..], is_end) {
                if is_empty && self.first_name == Some(&text[at..at + length]) {
                    return None;
                }
                (at, is_empty) = (at + length + 1, false);
                continue;
            }
            let (cell, stop) = match bytes[at] {
                b'"' if self.syntax.quoting != Quoting::None => {
                    let close = at + 1 + memchr(b'"', &bytes[at + 1..end])?;
                    is_end(bytes[close + 1]).then_some((at + 1..close, close + 1))?
                }
                b'\t' if separator != b'\t' => return None,
                _ => {
                    let stop = next_of(separator, bytes, at, end);
                    (at..stop, stop)
                }
            };
            let cell = &text[trimmed(text, cell)];
            let is_special =
                |it| may_be_subtotal(it) || is_row_count(it) || self.first_name == Some(it);
            if is_empty && is_special(cell) {
                return None;
            }
            chunk.put(builder, column, cell);
            (at, is_empty) = (stop + 1, is_empty && cell.is_empty());
        }
        (at == end + 1 && !is_empty).then_some(())
    }
}
