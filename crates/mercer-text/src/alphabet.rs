//! The characters that a model knows, and one more token for all the rest.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Deserializer, Serialize};

/// The most characters that a model knows. Of a text with more, it learns the commonest.
pub const MAX_ALPHABET: usize = 8192;

/// All code points but the surrogates.
const UNICODE_CHARACTERS: usize = 0x11_0000 - 0x800;

/// A character's place in the alphabet.
pub(crate) type Token = u16;

/// The characters that a model can write. It reads every other as the same unknown one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(alias = "vocabulary")]
pub struct Alphabet(#[serde(deserialize_with = "read_checked")] Vec<char>);

fn read_checked<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<char>, D::Error> {
    let known = Vec::deserialize(deserializer)?;
    let is_valid = (1..=MAX_ALPHABET).contains(&known.len()) && known.is_sorted_by(|a, b| a < b);
    let cause = "the alphabet is empty, too long or out of order";
    if is_valid { Ok(known) } else { Err(serde::de::Error::custom(cause)) }
}

impl Alphabet {
    pub(crate) fn of(characters: impl Iterator<Item = char>) -> Self {
        let mut counts = HashMap::<char, usize>::new();
        characters.for_each(|character| *counts.entry(character).or_default() += 1);
        let mut known: Vec<_> = counts.keys().copied().collect();
        known.sort_by_key(|character| (Reverse(counts[character]), *character));
        known.truncate(MAX_ALPHABET);
        known.sort_unstable();
        Self(known)
    }

    /// In the order of their code points.
    pub fn characters(&self) -> &[char] {
        &self.0
    }

    /// Whether it is one of them.
    pub fn contains(&self, character: char) -> bool {
        self.token(character) != self.unknown()
    }

    /// The last token.
    pub(crate) fn unknown(&self) -> Token {
        self.0.len() as Token
    }

    pub(crate) fn token_count(&self) -> usize {
        self.0.len() + 1
    }

    /// Unknown characters share their token's probability evenly, which costs each this many nats.
    pub(crate) fn cost_of_unknown(&self) -> f64 {
        ((UNICODE_CHARACTERS - self.0.len()) as f64).ln()
    }

    /// A text's tokens, after that of a line break: every text is read as if it began a line.
    pub(crate) fn encode(&self, characters: impl Iterator<Item = char>) -> Vec<Token> {
        std::iter::once('\n').chain(characters).map(|character| self.token(character)).collect()
    }

    fn token(&self, character: char) -> Token {
        self.0.binary_search(&character).map_or(self.unknown(), |place| place as Token)
    }
}
