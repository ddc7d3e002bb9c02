//! The part of a text file that is in memory: whole lines of UTF-8.

use std::collections::VecDeque;

use super::records::Position;
use crate::blocks::{BLOCK_BYTES, Blocks, lines};
use crate::{Cause, Place, Result, Source};

pub(super) struct Window<'a> {
    source: Blocks<Source<'a>>,
    /// Blocks that follow the text, and have been read already.
    waiting: VecDeque<Vec<u8>>,
    pub(super) text: String,
    /// What comes before this is done with.
    pub(super) next: Position,
}

impl<'a> Window<'a> {
    pub(super) fn new(text: Source<'a>) -> Self {
        let (source, next) = (Blocks::new(text, BLOCK_BYTES), Position { offset: 0, line: 1 });
        Self { source, waiting: VecDeque::new(), text: String::new(), next }
    }

    pub(super) fn rest(&self) -> &str {
        &self.text[self.next.offset..]
    }

    /// Reads about so many more bytes, and says whether there were any.
    pub(super) fn extend(&mut self, bytes: usize) -> Result<bool> {
        let before = self.text.len();
        while self.text.len() < before + bytes
            && let Some(block) = self.next_block()?
        {
            let text = str::from_utf8(&block).map_err(|error| {
                let faulty = &block[..=error.valid_up_to()];
                let below = lines(self.rest().as_bytes()).count() + lines(faulty).count() - 1;
                Cause::NotUtf8.at(Place::Line(self.next.line + below))
            })?;
            self.text.push_str(text);
        }
        Ok(self.text.len() > before)
    }

    /// Whether the text goes on. It keeps a few lines in hand, for an escaped line break.
    pub(super) fn has_more(&mut self) -> Result<bool> {
        if self.rest().len() < 4096 {
            self.forget();
            self.extend(1)?;
        }
        Ok(!self.rest().is_empty())
    }

    /// Drops what is done with.
    pub(super) fn forget(&mut self) {
        self.text.drain(..std::mem::take(&mut self.next.offset));
    }

    pub(super) fn skip_line(&mut self) {
        let length = self.rest().find(['\n', '\r']).unwrap_or(self.rest().len());
        self.next = self.next.past(self.next.offset + length, &self.text);
    }

    /// Takes out up to `count` blocks of what is not done with. The caller counts their lines.
    pub(super) fn take_blocks(&mut self, count: usize) -> Result<Vec<Vec<u8>>> {
        self.forget();
        let rest = std::mem::take(&mut self.text).into_bytes();
        let mut blocks = Vec::from_iter((!rest.is_empty()).then_some(rest));
        while blocks.len() < count
            && let Some(block) = self.next_block()?
        {
            blocks.push(block);
        }
        Ok(blocks)
    }

    /// Puts back the last blocks that were taken.
    pub(super) fn give_back(&mut self, blocks: impl DoubleEndedIterator<Item = Vec<u8>>) {
        blocks.rev().for_each(|block| self.waiting.push_front(block));
    }

    fn next_block(&mut self) -> Result<Option<Vec<u8>>> {
        match self.waiting.pop_front() {
            Some(block) => Ok(Some(block)),
            None => Ok(self.source.next_batch(1)?.pop()),
        }
    }
}
