//! A WAV file's header, in the one form that Symphonia's reader always takes.
//!
//! That reader trusts lengths that a program writing to a pipe had to invent, and refuses the
//! extensible forms of A-law and μ-law, and RF64.

use std::io::{self, Read};

/// What the reader takes to mean "up to the end of the file".
const UNKNOWN: u32 = u32::MAX;
const EXTENSIBLE: u16 = 0xFFFE;

pub(crate) fn is_wav(start: &[u8]) -> bool {
    matches!(start.as_chunks().0, [riff, _, wave, ..] if [b"RIFF", b"RF64"].contains(&riff) && wave == b"WAVE")
}

/// Reads up to the first sample, and returns what should stand for those bytes.
pub(super) fn plain_header(source: &mut impl Read) -> io::Result<Vec<u8>> {
    source.read_exact(&mut [0; 12])?;
    let (mut format, mut long_length) = (Vec::new(), None);
    loop {
        let mut head = [[0; 4]; 2];
        source.read_exact(head.as_flattened_mut())?;
        let (name, length) = (&head[0], u32::from_le_bytes(head[1]));
        if name == b"data" {
            let length = long_length.unwrap_or(length);
            let length = if is_placeholder(length) { UNKNOWN } else { length };
            let [riff, size, data] = [UNKNOWN, format.len() as u32, length].map(u32::to_le_bytes);
            return Ok([b"RIFF", &riff[..], b"WAVEfmt ", &size, &format, b"data", &data].concat());
        }
        // Chunks are padded to an even length, and those that matter here are short.
        let mut chunk = source.by_ref().take(u64::from(length).next_multiple_of(2));
        let mut body = Vec::new();
        chunk.by_ref().take(1 << 16).read_to_end(&mut body)?;
        io::copy(&mut chunk, &mut io::sink())?;
        match (name, body.as_chunks().0) {
            (b"fmt ", _) => format = plain_format(body),
            (b"ds64", &[_, data, ..]) => long_length = u64::from_le_bytes(data).try_into().ok(),
            _ => {}
        }
    }
}

/// The bytes of samples that a [`plain_header`] promises.
pub(super) fn data_length(header: &[u8]) -> Option<usize> {
    let length = u32::from_le_bytes(*header.last_chunk()?);
    (length != UNKNOWN).then_some(length as usize)
}

/// SoX writes 2³¹ − 4096 rounded down to whole frames, LAME 2³¹ − 1 and FFmpeg 2³² − 1. A recorder
/// that was never closed leaves 0.
fn is_placeholder(length: u32) -> bool {
    matches!(length, 0 | 0x7FFE_0000..=0x8000_0000 | 0xFFFE_0000..)
}

/// An extensible format adds only what a mean of the channels has no use for: their places, and how
/// many of the low bits are padding.
fn plain_format(mut format: Vec<u8>) -> Vec<u8> {
    if format.starts_with(&EXTENSIBLE.to_le_bytes()) && format.len() >= 40 {
        // The subformat's GUID starts with the plain tag.
        format.copy_within(24..26, 0);
    }
    // Integers, floats, A-law and μ-law have no extension.
    if matches!(format[..], [1 | 3 | 6 | 7, 0, ..]) && format.len() >= 16 {
        format.splice(16.., [0, 0]);
    }
    format
}
