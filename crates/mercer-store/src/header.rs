//! The first 24 bytes, which are laid out alike in every version of the format.
//!
//! The header has a checksum of its own. That is what tells a flipped bit in the version from a
//! later version, and one in the length from a file cut short.

use crate::{Error, FORMAT_VERSION, MAX_BYTES};

pub(crate) const HEADER_BYTES: usize = 24;

const MAGIC: &[u8; 8] = b"\x89MERCER\n";

pub(crate) fn encode(body_bytes: u64) -> Vec<u8> {
    let fields = [&FORMAT_VERSION.to_le_bytes()[..], &body_bytes.to_le_bytes()].concat();
    [&MAGIC[..], &fields, &checksum(&fields)].concat()
}

/// The length of the body, from as much of the header as the file has.
pub(crate) fn decode(header: &[u8]) -> Result<u64, Error> {
    let has_magic = header.iter().zip(MAGIC).all(|(found, expected)| found == expected);
    let Some((version, body_bytes, is_intact)) = fields(header) else {
        let (found, expected) = (header.len() as u64, HEADER_BYTES as u64);
        return Err(if has_magic { Error::CutShort { found, expected } } else { Error::NotAModel });
    };
    match (has_magic, is_intact) {
        (false, false) => Err(Error::NotAModel),
        (false, true) | (true, false) => Err(Error::Damaged),
        _ if version > FORMAT_VERSION => Err(Error::LaterFormat(version)),
        _ if body_bytes > MAX_BYTES => Err(Error::TooLarge),
        _ => Ok(body_bytes),
    }
}

fn fields(header: &[u8]) -> Option<(u32, u64, bool)> {
    let (fields, sum) = header.get(MAGIC.len()..HEADER_BYTES)?.split_last_chunk()?;
    let version = u32::from_le_bytes(*fields.first_chunk()?);
    let body_bytes = u64::from_le_bytes(*fields.last_chunk()?);
    Some((version, body_bytes, *sum == checksum(fields)))
}

fn checksum(fields: &[u8]) -> [u8; 4] {
    crc32fast::hash(&[MAGIC, fields].concat()).to_le_bytes()
}
