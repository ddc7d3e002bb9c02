//! Plain text, for language models.

use std::io::Read;

use crate::{Cause, Place, Result};

/// With LF at the end of each line.
pub(crate) fn read(source: impl Read, most_bytes: usize) -> Result<String> {
    let mut bytes = Vec::new();
    if source.take(most_bytes as u64 + 1).read_to_end(&mut bytes)? > most_bytes {
        return Err(Cause::LongText.into());
    }
    let mut previous = 0;
    bytes.retain_mut(|byte| {
        let pair = [std::mem::replace(&mut previous, *byte), *byte];
        *byte = if *byte == b'\r' { b'\n' } else { *byte };
        pair != *b"\r\n"
    });
    String::from_utf8(bytes).map_err(|error| {
        let (sound, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        let line = 1 + memchr::memchr_iter(b'\n', sound).count();
        Cause::StrayByte(rest[0]).at(Place::Line(line))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_becomes_lf() {
        assert_eq!(read(&b"a\r\n\r\nb\rc\n\r\r\nd"[..], 99).unwrap(), "a\n\nb\nc\n\n\nd");
    }

    #[test]
    fn a_text_past_the_limit_is_refused_without_reading_it_all() {
        assert!(matches!(read(std::io::repeat(b'a'), 99).unwrap_err().1, Cause::LongText));
        assert!(read(&[b'a'; 99][..], 99).is_ok());
    }
}
