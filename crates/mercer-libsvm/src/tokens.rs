//! Reads a model file word by word, and knows the line of each.
//!
//! Nothing here allocates by a count that the file states, so a false count costs only an error.

use crate::Malformed;

/// A tokeniser: the words of a text, parted by any white space.
#[derive(Clone, Debug)]
pub(crate) struct Tokens<'a> {
    /// What is left unread.
    pub(crate) rest: &'a [u8],
    /// The line that it starts on.
    pub(crate) line: usize,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(text: &'a [u8]) -> Self {
        Self { rest: text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text), line: 1 }
    }

    /// The next word, on this line or a later one.
    pub(crate) fn next(&mut self) -> Option<&'a [u8]> {
        let blank = self.rest.iter().position(|byte| !byte.is_ascii_whitespace())?;
        self.line += self.rest[..blank].iter().filter(|&&byte| byte == b'\n').count();
        self.rest = &self.rest[blank..];
        self.next_on_line()
    }

    /// The next word, unless the line ends first.
    pub(crate) fn next_on_line(&mut self) -> Option<&'a [u8]> {
        let start = self.rest.iter().position(|&byte| byte == b'\n' || !byte.is_ascii_whitespace());
        let rest = &self.rest[start?..];
        let length = rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len());
        let word;
        (word, self.rest) = rest.split_at(length);
        (!word.is_empty()).then_some(word)
    }

    /// The next word, which messages call `what`.
    pub(crate) fn word(&mut self, what: &str) -> Result<&'a [u8], Malformed> {
        self.next().ok_or_else(|| self.error(format!("the file ends where {what} should be")))
    }

    /// The next word as a finite number.
    pub(crate) fn number(&mut self, what: &str) -> Result<f64, Malformed> {
        let word = self.word(what)?;
        number(word).ok_or_else(|| self.unexpected(what, "a finite number", word))
    }

    /// The next word as a number that may be infinite. The originals write `inf` where the optimal
    /// rho is unbounded, as with a class weight of 0, or one class and ν = 1.
    pub(crate) fn offset(&mut self, what: &str) -> Result<f64, Malformed> {
        let word = self.word(what)?;
        let value = fast_float2::parse(word).ok().filter(|value: &f64| !value.is_nan());
        value.ok_or_else(|| self.unexpected(what, "a number", word))
    }

    /// The next `count` words as finite numbers.
    pub(crate) fn numbers(&mut self, count: usize, what: &str) -> Result<Vec<f64>, Malformed> {
        (0..count).map(|_| self.number(what)).collect()
    }

    /// The next word as a whole number that fits `T`.
    pub(crate) fn integer<T: TryFrom<i64>>(&mut self, what: &str) -> Result<T, Malformed> {
        let word = self.word(what)?;
        integer(word).ok_or_else(|| self.unexpected(what, "a whole number in its range", word))
    }

    /// The place in `names` of the next word.
    pub(crate) fn choice(&mut self, names: &[&str], what: &str) -> Result<usize, Malformed> {
        let word = self.word(what)?;
        let place = names.iter().position(|name| name.as_bytes() == word);
        place.ok_or_else(|| self.unexpected(what, &format!("one of {}", names.join(", ")), word))
    }

    /// An error on the line of the last word.
    pub(crate) fn error(&self, problem: impl Into<String>) -> Malformed {
        Malformed { line: self.line, problem: problem.into() }
    }

    pub(crate) fn unexpected(&self, what: &str, wanted: &str, word: &[u8]) -> Malformed {
        self.error(format!("{what} must be {wanted}, not {}", quoted(word)))
    }
}

pub(crate) fn number(word: &[u8]) -> Option<f64> {
    fast_float2::parse(word).ok().filter(|number: &f64| number.is_finite())
}

pub(crate) fn integer<T: TryFrom<i64>>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse::<i64>().ok()?.try_into().ok()
}

/// The start of a word, fit for a message.
pub(crate) fn quoted(word: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(&word[..word.len().min(40)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_has_the_line_of_its_word() {
        let mut tokens = Tokens::new(b"rho 1 -2e0\r\n\r\nlabel x\n");
        assert_eq!(tokens.choice(&["label", "rho"], "a field"), Ok(1));
        assert_eq!(tokens.numbers(2, "rho"), Ok(vec![1.0, -2.0]));
        assert_eq!(tokens.next_on_line(), None);
        assert_eq!(tokens.next(), Some(&b"label"[..]));
        assert_eq!(tokens.integer::<i32>("a label").unwrap_err().line, 3);
    }

    #[test]
    fn a_false_count_is_an_error_and_no_allocation() {
        assert!(Tokens::new(b"1 2 3").numbers(usize::MAX, "rho").is_err());
    }
}
