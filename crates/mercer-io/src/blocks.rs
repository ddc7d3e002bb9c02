//! Cuts a stream into blocks of whole lines, and a block into lines. LF, CRLF and CR all end one.

use std::io::{self, Read};

use memchr::{memchr2, memrchr2};

use crate::MAX_LINE_BYTES;

pub(crate) const BLOCK_BYTES: usize = 256 << 10;

pub(crate) struct Blocks<R> {
    source: R,
    block_bytes: usize,
    /// The start of a line whose end has not been read.
    rest: Vec<u8>,
    ended: bool,
}

impl<R: Read> Blocks<R> {
    pub(crate) fn new(source: R, block_bytes: usize) -> Self {
        Self { source, block_bytes, rest: Vec::new(), ended: false }
    }

    /// Blocks of about `bytes` in all. None are left when this is empty.
    pub(crate) fn next_batch(&mut self, bytes: usize) -> io::Result<Vec<Vec<u8>>> {
        let (mut batch, mut total) = (Vec::new(), 0);
        while total < bytes && !self.ended {
            let block = self.next_block()?;
            total += block.len();
            batch.push(block);
        }
        Ok(batch)
    }

    fn next_block(&mut self) -> io::Result<Vec<u8>> {
        let mut block = std::mem::take(&mut self.rest);
        loop {
            let searched = block.len().saturating_sub(1);
            block.reserve(self.block_bytes);
            let read =
                self.source.by_ref().take(self.block_bytes as u64).read_to_end(&mut block)?;
            if read < self.block_bytes {
                self.ended = true;
                return Ok(block);
            }
            // A CR in the last byte may be half of a CRLF.
            let settled = block.strip_suffix(b"\r").unwrap_or(&block);
            if let Some(end) = memrchr2(b'\n', b'\r', &settled[searched..]) {
                self.rest = block.split_off(searched + end + 1);
                return Ok(block);
            }
            if settled.len() > MAX_LINE_BYTES {
                // The parser refuses it, and knows its line number.
                self.ended = true;
                return Ok(block);
            }
        }
    }
}

pub(crate) fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (line, rest) = text.split_at(memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
        text = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        Some(line)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_the_same_wherever_the_blocks_are_cut() {
        let text = b"one\r\n\r\ntwo\rthree\n\nfour\r\r\nfive";
        let expected = ["one", "", "two", "three", "", "four", "", "five"].map(str::as_bytes);
        for block_bytes in 1..=text.len() + 1 {
            let batch = Blocks::new(&text[..], block_bytes).next_batch(usize::MAX).unwrap();
            assert_eq!(batch.iter().flat_map(|block| lines(block)).collect::<Vec<_>>(), expected);
        }
    }
}
