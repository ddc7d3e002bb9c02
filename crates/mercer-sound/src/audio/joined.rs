//! Files that were joined end to end, as by `cat`, one at a time.
//!
//! A format's reader stops at the length in its header, or passes over what it does not know. So
//! each is given only the bytes before the next file's signature, which has 60 fixed bits or more.
//! For an MP3 with no tag, that is a run of frames.

use std::fs::File;
use std::io::{self, Read};

use super::{mp3, wav};

/// Bytes that hold any signature.
const SIGNATURE: usize = 40;
/// Where an MP3's first frame may have its Xing tag.
const XING: [usize; 3] = [13, 21, 36];

/// Reads up to the end of the current file.
pub(super) struct Joined {
    source: File,
    ahead: Vec<u8>,
    /// Metadata may quote another file's header, as FLAC's does that of its WAV.
    is_in_header: bool,
    /// So many more bytes are known to be this file's, even if they look like an MP3's frames.
    own_bytes: usize,
}

impl Joined {
    pub(super) fn new(source: File) -> Self {
        Self { source, ahead: Vec::new(), is_in_header: true, own_bytes: 0 }
    }

    /// Moves to the next file, and returns what its reader should get first. At the end, nothing.
    pub(super) fn next_header(&mut self) -> io::Result<Vec<u8>> {
        if !self.is_in_header {
            self.skip(u64::MAX)?;
        }
        self.is_in_header = true;
        while let [b'I', b'D', b'3', 2..=4, _, _, a, b, c, d, ..] = *self.peek(10)? {
            let digits = [a, b, c, d].map(|byte| u64::from(byte & 0x7F));
            self.skip(10 + digits.iter().fold(0, |length, digit| length << 7 | digit))?;
        }
        let header = match self.peek(SIGNATURE)? {
            start if wav::is_wav(start) => wav::plain_header(self)?,
            start if is_flac(start) => self.flac_header()?,
            start if is_ogg(start) => self.first_pages()?,
            _ => self.next_bytes(1)?,
        };
        self.is_in_header = false;
        self.own_bytes = match &header {
            header if wav::is_wav(header) => wav::data_length(header).unwrap_or(0),
            header if starts_file(header) => 0,
            _ => usize::MAX,
        };
        Ok(header)
    }

    /// With no metadata but STREAMINFO.
    fn flac_header(&mut self) -> io::Result<Vec<u8>> {
        let (mut header, mut block) = ([0; 42], [0; 4]);
        self.read_exact(&mut header)?;
        block[0] = std::mem::replace(&mut header[4], 0x80);
        while block[0] < 0x80 {
            self.read_exact(&mut block)?;
            self.skip((u32::from_be_bytes(block) & 0xFF_FFFF).into())?;
        }
        Ok(header.into())
    }

    /// An Ogg file begins with a page for each of its tracks.
    fn first_pages(&mut self) -> io::Result<Vec<u8>> {
        let mut pages = Vec::new();
        while is_ogg(self.peek(SIGNATURE)?) {
            let head = self.next_bytes(27)?;
            let lengths = self.next_bytes(head.get(26).map_or(0, |&count| count.into()))?;
            let body = self.next_bytes(lengths.iter().map(|&length| u64::from(length)).sum())?;
            pages.extend([head, lengths, body].concat());
        }
        Ok(pages)
    }

    /// At least so many of the next bytes, if there are so many.
    fn peek(&mut self, count: usize) -> io::Result<&[u8]> {
        let missing = count.saturating_sub(self.ahead.len()) as u64;
        (&self.source).take(missing).read_to_end(&mut self.ahead)?;
        Ok(&self.ahead)
    }

    fn next_bytes(&mut self, count: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.take(count).read_to_end(&mut bytes).map(|_| bytes)
    }

    fn skip(&mut self, count: u64) -> io::Result<u64> {
        io::copy(&mut self.take(count), &mut io::sink())
    }
}

impl Read for Joined {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut count = self.peek(out.len() + mp3::RUN_BYTES)?.len().min(out.len());
        if !self.is_in_header {
            let near = &self.ahead[..self.ahead.len().min(count + SIGNATURE)];
            count = next_file(near).map_or(count, |end| end.min(count));
            let is_mp3 = |&at: &usize| self.ahead[at] == 0xFF && mp3::starts_run(&self.ahead[at..]);
            count = (self.own_bytes..count).find(is_mp3).unwrap_or(count);
            self.own_bytes = self.own_bytes.saturating_sub(count);
        }
        out[..count].copy_from_slice(self.ahead.drain(..count).as_slice());
        Ok(count)
    }
}

/// Seeks each signature's word, since its first byte is too common to test quickly.
fn next_file(bytes: &[u8]) -> Option<usize> {
    bytes.windows(4).enumerate().find_map(|(at, word)| {
        let offsets: &[usize] = match &<[u8; 4]>::try_from(word).ok()? {
            b"WAVE" => &[8],
            b"Xing" | b"Info" => &XING,
            b"fLaC" | b"OggS" | [b'I', b'D', b'3', _] => &[0],
            _ => return None,
        };
        let mut starts = offsets.iter().filter_map(|&offset| at.checked_sub(offset));
        starts.find(|&start| starts_file(&bytes[start..]))
    })
}

pub(super) fn starts_file(bytes: &[u8]) -> bool {
    let has_xing = |&at: &usize| {
        matches!(bytes.get(at..at + 4), Some(b"Xing" | b"Info")) && bytes[at - 7..at] == [0; 7]
    };
    let is_mp3 = match *bytes {
        [b'I', b'D', b'3', 2..=4, 0, _, 0, 0..128, 0..128, 0..128, a, b, c, ..] => {
            [a, b, c].iter().all(u8::is_ascii_uppercase)
        }
        [0xFF, 0xE2..=0xFF, ..] => XING.iter().any(has_xing),
        _ => false,
    };
    wav::is_wav(bytes) || is_flac(bytes) || is_ogg(bytes) || is_mp3
}

fn is_flac(bytes: &[u8]) -> bool {
    matches!(bytes, [b'f', b'L', b'a', b'C', 0 | 0x80, 0, 0, 34, ..])
}

fn is_ogg(bytes: &[u8]) -> bool {
    bytes.starts_with(b"OggS\0\x02\0\0\0\0\0\0\0\0")
}
