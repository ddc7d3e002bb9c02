//! Text from a file or a file's name must not command the terminal that shows it.

use std::io::{self, IsTerminal, Write};

/// `text`, with the characters that would command a terminal, or reorder its line, spelled out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    text.chars().for_each(|letter| spell(letter, &mut shown));
    shown
}

fn spell(letter: char, shown: &mut String) {
    let reorders = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if letter.is_control() || reorders {
        shown.extend(letter.escape_default());
    } else {
        shown.push(letter);
    }
}

/// A stream. What goes to a terminal is made [`printable`], but for tabs and line feeds. What goes
/// to a pipe or a file is unchanged.
#[derive(Debug)]
pub struct Escaping<W> {
    sink: W,
    is_terminal: bool,
    /// The start of a character that the next write will complete.
    pending: Vec<u8>,
}

impl<W: IsTerminal> Escaping<W> {
    /// Wraps `sink`.
    pub fn if_terminal(sink: W) -> Self {
        Self { is_terminal: sink.is_terminal(), sink, pending: Vec::new() }
    }
}

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_terminal {
            return self.sink.write(bytes);
        }
        let text = [&std::mem::take(&mut self.pending), bytes].concat();
        let (mut shown, mut chunks) = (String::new(), text.utf8_chunks().peekable());
        while let Some(chunk) = chunks.next() {
            for letter in chunk.valid().chars() {
                match letter {
                    '\t' | '\n' => shown.push(letter),
                    _ => spell(letter, &mut shown),
                }
            }
            let rest = chunk.invalid();
            let is_cut_short = str::from_utf8(rest).is_err_and(|error| error.error_len().is_none());
            if is_cut_short && chunks.peek().is_none() {
                self.pending = rest.into();
            } else {
                shown.extend(rest.escape_ascii().map(char::from));
            }
        }
        self.sink.write_all(shown.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_is_shown_the_same_however_the_bytes_are_split() {
        let text = ["é\t\u{1b}[2J\r\u{9b}\u{202e}😀\n".as_bytes(), b"\x9b\xe2\x80!"].concat();
        for size in 1..=text.len() {
            let mut stream = Escaping { sink: Vec::new(), is_terminal: true, pending: Vec::new() };
            text.chunks(size).for_each(|chunk| stream.write_all(chunk).unwrap());
            let shown = String::from_utf8(stream.sink).unwrap();
            assert_eq!(shown, "é\t\\u{1b}[2J\\r\\u{9b}\\u{202e}😀\n\\x9b\\xe2\\x80!");
        }
    }
}
