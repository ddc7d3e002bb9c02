//! String interning: each distinct word of a column has a code.

use foldhash::HashMap;

use crate::{Labels, MAX_CATEGORIES};

#[derive(Clone, Debug, Default)]
pub(crate) struct Interner {
    /// Most words are short, and are quicker to compare as numbers.
    short: HashMap<(u64, u64, usize), u32>,
    long: HashMap<Box<str>, u32>,
}

/// The first and the last eight bytes, which with the length tell apart words of up to sixteen.
#[inline]
fn packed(word: &str) -> Option<(u64, u64, usize)> {
    let bytes = word.as_bytes();
    let (head, tail) = match bytes.first_chunk().zip(bytes.last_chunk()) {
        Some((head, tail)) => (u64::from_le_bytes(*head), u64::from_le_bytes(*tail)),
        None => (bytes.iter().fold(0, |head, &byte| head << 8 | u64::from(byte)), 0),
    };
    (bytes.len() <= 16).then_some((head, tail, bytes.len()))
}

impl Interner {
    #[inline(always)]
    pub(crate) fn get(&self, word: &str) -> Option<u32> {
        // A column of numbers has no words, nor has any column at the start of a batch.
        if self.short.is_empty() && self.long.is_empty() {
            return None;
        }
        match packed(word) {
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(word).copied(),
        }
    }

    /// The place of `word` among `words`, to which it is added if it is new. Past the limit on
    /// categories, new words are too many to be worth finding again.
    pub(crate) fn intern(&mut self, word: &str, words: &mut Labels) -> u32 {
        self.get(word).unwrap_or_else(|| {
            let code = words.len() as u32;
            match packed(word) {
                _ if words.len() > MAX_CATEGORIES => None,
                Some(key) => self.short.insert(key, code),
                None => self.long.insert(word.into(), code),
            };
            words.push(word);
            code
        })
    }
}
