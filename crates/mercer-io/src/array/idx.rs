//! The header of an IDX file: two zeros, the type, the number of dimensions, and their lengths.

use super::element::{ElementType, Kind};
use super::{Array, read_header_bytes};
use crate::{Cause, Result, Source};

pub(crate) fn open(mut source: Source<'_>) -> Result<Array<'_>> {
    let mut word = [0; 4];
    read_header_bytes(&mut source, &mut word)?;
    let [_, _, code, dimensions] = word;
    let (kind, size) = match code {
        0x08 => (Kind::Unsigned, 1),
        0x09 => (Kind::Signed, 1),
        0x0b => (Kind::Signed, 2),
        0x0c => (Kind::Signed, 4),
        0x0d => (Kind::Float, 4),
        0x0e => (Kind::Float, 8),
        _ => return Err(Cause::Header("IDX has no such type of element").into()),
    };
    let element = ElementType { kind, size, big_endian: true };
    let mut shape = Vec::new();
    for _ in 0..dimensions {
        read_header_bytes(&mut source, &mut word)?;
        shape.push(u32::from_be_bytes(word) as usize);
    }
    Ok(Array { source, element, shape, fortran_order: false })
}
