//! The header of an npy file: `{'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }`.
//!
//! The npy crates parse it as general Python with pest, whose build needs a C compiler.

use std::io::{self, Write};

use super::element::{ElementType, Kind};
use super::{Array, read_header_bytes};
use crate::error::excerpt;
use crate::{Cause, Result, Source};

const MAX_HEADER_BYTES: usize = 1 << 16;

pub(crate) fn open(mut source: Source<'_>) -> Result<Array<'_>> {
    let header = read_header(&mut source)?;
    let field = |name| field(&header, name).ok_or(Cause::Header("a field is missing"));

    let description = field("descr")?.strip_prefix('\'').and_then(|rest| rest.split('\'').next());
    let description = description.unwrap_or("record");
    let element = element_type(description).ok_or_else(|| match description {
        "|O" => Cause::ElementType("object".into()),
        _ => Cause::ElementType(excerpt(description.as_bytes())),
    })?;
    let fortran_order = match field("fortran_order")? {
        rest if rest.starts_with("True") => true,
        rest if rest.starts_with("False") => false,
        _ => return Err(Cause::Header("its order is neither True nor False").into()),
    };
    let shape = shape(field("shape")?).ok_or(Cause::Header("its shape is not a tuple of sizes"))?;
    Ok(Array { source, element, shape, fortran_order })
}

/// Writes `values` as an npy array with `cols` of them in each row.
pub fn write_npy(sink: &mut dyn Write, values: &[f32], cols: usize) -> io::Result<()> {
    let rows = values.len().checked_div(cols).filter(|rows| rows * cols == values.len());
    let rows = rows.ok_or_else(|| io::Error::other("the values do not make whole rows"))?;
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {cols})}}");
    // Version 1.0, with the header padded so that the numbers start at byte 128.
    sink.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(sink, "{header:117}")?;
    values.iter().try_for_each(|value| sink.write_all(&value.to_le_bytes()))
}

fn read_header(source: &mut Source<'_>) -> Result<String> {
    let (mut magic_and_version, mut length) = ([0; 8], [0; 4]);
    read_header_bytes(source, &mut magic_and_version)?;
    match magic_and_version[6] {
        1 => read_header_bytes(source, &mut length[..2])?,
        2 | 3 => read_header_bytes(source, &mut length)?,
        _ => return Err(Cause::Header("only versions 1 to 3 of npy are known").into()),
    }
    let length = u32::from_le_bytes(length) as usize;
    if length > MAX_HEADER_BYTES {
        return Err(Cause::Header("it is longer than the limit of 64 KiB").into());
    }
    let mut header = vec![0; length];
    read_header_bytes(source, &mut header)?;
    Ok(String::from_utf8_lossy(&header).replace('"', "'"))
}

/// The header from the value of `name` on.
fn field<'a>(header: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = header.split_once(&format!("'{name}'"))?;
    Some(rest.trim_start().strip_prefix(':')?.trim_start())
}

fn element_type(description: &str) -> Option<ElementType> {
    let (prefix, count) = description.split_at_checked(2)?;
    let (kind, unit) = match prefix.as_bytes()[1] {
        b'b' | b'u' => (Kind::Unsigned, 1),
        b'i' => (Kind::Signed, 1),
        b'f' => (Kind::Float, 1),
        b'S' => (Kind::Bytes, 1),
        b'U' => (Kind::Unicode, 4),
        _ => return None,
    };
    ElementType::new(kind, usize::from(count.parse::<u16>().ok()?) * unit, prefix.starts_with('>'))
}

fn shape(text: &str) -> Option<Vec<usize>> {
    let (lengths, _) = text.strip_prefix('(')?.split_once(')')?;
    let lengths = lengths.split(',').map(str::trim).filter(|length| !length.is_empty());
    // Python 2 wrote `(3L, 4L)`.
    lengths.map(|length| length.trim_end_matches('L').parse().ok()).collect()
}
