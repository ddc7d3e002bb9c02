use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use bincode::serde::{borrow_decode_from_slice, decode_from_slice};
use serde::de::DeserializeOwned;

use crate::header::{self, HEADER_BYTES};
use crate::{ENCODING, Error, Section};

const CHECKSUM_BYTES: usize = 4;

struct Entry {
    name: String,
    version: u32,
    is_required: bool,
    span: Range<usize>,
}

/// A file whose checksums have been verified, and the sections that have not been taken from it.
pub struct Reader {
    body: Vec<u8>,
    entries: Vec<Entry>,
}

impl Reader {
    /// Reads and verifies the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_from(File::open(path)?)
    }

    /// Reads and verifies a file. Memory grows with the bytes that arrive, not those promised.
    pub fn read_from(mut source: impl Read) -> Result<Self, Error> {
        let (mut header, mut body) = (Vec::new(), Vec::new());
        source.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut header)?;
        let promised = header::decode(&header)? + CHECKSUM_BYTES as u64;

        let found = source.take(promised + 1).read_to_end(&mut body)? as u64;
        if found < promised {
            let [found, expected] = [found, promised].map(|bytes| bytes + HEADER_BYTES as u64);
            return Err(Error::CutShort { found, expected });
        } else if found > promised {
            return Err(Error::Trailing);
        }
        let checksum = body.split_off(body.len() - CHECKSUM_BYTES);
        if checksum != crc32fast::hash(&body).to_le_bytes() {
            return Err(Error::Damaged);
        }
        Ok(Self { entries: entries(&body)?, body })
    }

    /// Fails unless the file has some version of `section`, which every model of one kind has.
    pub fn require_kind(&self, section: Section<'_>) -> Result<(), Error> {
        if self.entries.iter().any(|entry| entry.name == section.name) {
            return Ok(());
        }
        let first = self.entries.first().ok_or_else(Error::missing_section)?;
        Err(Error::OtherKind(first.name.clone()))
    }

    /// Decodes the section of that name and version, if the file has it.
    pub fn take<T: DeserializeOwned>(&mut self, section: Section<'_>) -> Result<Option<T>, Error> {
        let matches =
            |entry: &Entry| entry.name == section.name && entry.version == section.version;
        let Some(position) = self.entries.iter().position(matches) else { return Ok(None) };
        decode(&self.body[self.entries.remove(position).span])
            .map(Some)
            .map_err(|cause| Error::Malformed(format!("in {:?}, {cause}", section.name)))
    }

    /// Fails if a required section was not taken: a later version must have written it.
    pub fn finish(self) -> Result<(), Error> {
        match self.entries.into_iter().find(|entry| entry.is_required) {
            Some(Entry { name, version, .. }) => Err(Error::LaterSection { name, version }),
            None => Ok(()),
        }
    }
}

fn entries(body: &[u8]) -> Result<Vec<Entry>, Error> {
    let (mut entries, mut position) = (Vec::new(), 0);
    while position < body.len() {
        let ((Section { name, version, is_required }, length), heading_bytes) =
            borrow_decode_from_slice::<(Section, usize), _>(&body[position..], ENCODING)
                .map_err(Error::malformed)?;
        let start = position + heading_bytes;
        position = (start.checked_add(length).filter(|&end| end <= body.len()))
            .ok_or_else(|| Error::malformed("a section runs past the end"))?;
        entries.push(Entry { name: name.into(), version, is_required, span: start..position });
    }
    Ok(entries)
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    // bincode allocates a string at its stated length, up to a limit that must be a constant.
    // Only a section that is itself larger than this one goes without.
    const LIMIT: usize = 1 << 30;
    let decoded = match bytes.len() {
        ..LIMIT => decode_from_slice(bytes, ENCODING.with_limit::<LIMIT>()),
        _ => decode_from_slice(bytes, ENCODING),
    };
    match decoded.map_err(|error| error.to_string())? {
        (value, length) if length == bytes.len() => Ok(value),
        _ => Err("bytes are left over".into()),
    }
}
