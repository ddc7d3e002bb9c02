//! Tells the formats apart by their first bytes, and LIBSVM text from a table by its first lines.

use std::io::{Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memmem;
use mercer_data::Labels;
use mercer_linalg::Matrix;

use crate::array::{Array, idx, npy};
use crate::blocks::{BLOCK_BYTES, lines};
use crate::compression::{decompress, peek};
use crate::error::Fault;
use crate::table::{Dialect, Expected, TableReader};
use crate::{Cause, Dataset, Format, MAX_TEXT_BYTES, Opened, Places, Source, Zeros, libsvm, prose};

const PARQUET: Cause = Cause::OtherFormat("a Parquet file");
const ZIP: Cause = Cause::OtherFormat("a zip archive (as npz and xlsx files are)");

#[cfg_attr(not(all(feature = "parquet", feature = "xlsx")), allow(dead_code))]
enum Content<'a> {
    /// In UTF-8, with no byte-order mark.
    Text(Source<'a>),
    Array(Format, Array<'a>),
    Parquet(Source<'a>),
    Zip(Source<'a>),
}

pub(crate) fn decoded<'a>(source: Source<'a>, encoding: Option<&'static Encoding>) -> Source<'a> {
    // Decoding UTF-8 would hide its faults, which the readers name.
    let encoding = encoding.filter(|&encoding| encoding != UTF_8);
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(encoding).utf8_passthru(true).strip_bom(true);
    Box::new(builder.build(source))
}

fn identify<'a>(
    source: Source<'a>,
    encoding: Option<&'static Encoding>,
) -> Result<Content<'a>, Fault> {
    let (head, source) = peek(decompress(source)?)?;
    let other = |what| Err(Cause::OtherFormat(what).into());
    match head[..] {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => {
            Ok(Content::Array(Format::Npy, npy::open(source)?))
        }
        [0, 0, 0x08..=0x0e, ..] => Ok(Content::Array(Format::Idx, idx::open(source)?)),
        [b'P', b'A', b'R', b'1', 0x15, ..] => Ok(Content::Parquet(source)),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => other("UTF-32 text"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Ok(Content::Text(decoded(source, None))),
        // The mark outranks any encoding that was named.
        [0xef, 0xbb, 0xbf, ..] => Ok(Content::Text(decoded(source, None))),
        [b'P', b'K', 3, 4, ..] => Ok(Content::Zip(source)),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            Err(Cause::OtherWorkbook("an xls workbook, or one with a password").into())
        }
        [0x89, b'M', b'E', b'R', b'C', b'E', b'R', ..] => other("a Mercer model"),
        _ if head.contains(&0) && encoding.is_none() => {
            other("binary data, or UTF-16 with no byte-order mark")
        }
        _ => Ok(Content::Text(decoded(source, encoding))),
    }
}

#[cfg_attr(not(feature = "parquet"), allow(unused_variables))]
pub(crate) fn open<'a>(
    source: Source<'a>,
    on_disk: Option<&Path>,
    name: &str,
    dialect: &Dialect,
) -> Result<Opened<'a>, Fault> {
    let named = |label: &String| {
        Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| Cause::UnknownEncoding(label.clone()))
    };
    match identify(source, dialect.encoding.as_ref().map(named).transpose()?)? {
        Content::Text(mut text) => {
            let mut head = Vec::new();
            text.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut head)?;
            if is_markup(&head) {
                return Err(Cause::OtherWorkbook("an HTML or XML document").into());
            }
            let is_table = dialect.separator.is_some() || is_table(&head, &dialect.expected);
            let text = Box::new(Cursor::new(head).chain(text));
            match is_table {
                true => TableReader::delimited(text, name, dialect).map(Opened::Table),
                false => libsvm::read(text, Zeros::Drop).map(Opened::Matrix),
            }
        }
        Content::Array(format, array) => unlabelled(format, array).map(Opened::Matrix),
        #[cfg(feature = "parquet")]
        Content::Parquet(source) => TableReader::parquet(source, on_disk, name).map(Opened::Table),
        #[cfg(not(feature = "parquet"))]
        Content::Parquet(_) => Err(PARQUET.into()),
        #[cfg(feature = "xlsx")]
        Content::Zip(source) => TableReader::workbook(source, name, dialect).map(Opened::Table),
        #[cfg(not(feature = "xlsx"))]
        Content::Zip(_) => Err(ZIP.into()),
    }
}

/// Web applications export these under the name of an xls file.
fn is_markup(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let starts = |tag: &&str| {
        head.get(..tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag.as_bytes()))
    };
    ["<?xml", "<!doctype", "<html", "<table"].iter().any(starts)
}

/// One value a line could be either, so there the caller's expectation decides.
fn is_table(head: &[u8], expected: &Expected) -> bool {
    let lines = lines(head).map(<[u8]>::trim_ascii);
    let lines = lines.filter(|line| !matches!(line, [] | [b'#', ..])).take(50);
    let (rows, others): (Vec<_>, Vec<_>) = lines
        .partition(|line| libsvm::resembles_row(line, !matches!(expected, Expected::Anything)));
    let has_cells = |line: &&[u8]| {
        let line = line.split(|&byte| byte == b'#').next().unwrap_or(line).trim_ascii();
        line.iter().any(|byte| b",;|\t ".contains(byte)) || memmem::find(line, b"::").is_some()
    };
    match expected {
        Expected::Anything => others.into_iter().filter(has_cells).count() > rows.len(),
        _ => others.len() >= rows.len(),
    }
}

fn unlabelled(format: Format, array: Array<'_>) -> Result<Dataset, Fault> {
    Ok(Dataset { features: array.into_matrix()?, labels: None, format, places: Places::default() })
}

pub(crate) fn read_dataset(source: Source<'_>, zeros: Zeros) -> Result<Dataset, Fault> {
    match identify(source, None)? {
        Content::Text(text) => libsvm::read(text, zeros),
        Content::Array(format, array) => unlabelled(format, array),
        Content::Parquet(_) => Err(PARQUET.into()),
        Content::Zip(_) => Err(ZIP.into()),
    }
}

pub(crate) fn read_array(source: Source<'_>) -> Result<Option<(Vec<usize>, Matrix)>, Fault> {
    match identify(source, None) {
        Ok(Content::Array(_, array)) => Ok(Some((array.shape.clone(), array.into_matrix()?))),
        Err(fault) if !matches!(fault.1, Cause::OtherFormat(_) | Cause::OtherWorkbook(_)) => {
            Err(fault)
        }
        _ => Ok(None),
    }
}

pub(crate) fn read_labels(source: Source<'_>) -> Result<Labels, Fault> {
    match identify(source, None)? {
        Content::Text(text) => libsvm::column::read(text),
        Content::Array(_, array) => array.into_labels(),
        Content::Parquet(_) => Err(PARQUET.into()),
        Content::Zip(_) => Err(ZIP.into()),
    }
}

pub(crate) fn read_text(source: Source<'_>) -> Result<String, Fault> {
    match identify(source, None)? {
        Content::Text(text) => prose::read(text, MAX_TEXT_BYTES),
        Content::Array(..) => Err(Cause::OtherFormat("an array of numbers").into()),
        Content::Parquet(_) => Err(PARQUET.into()),
        Content::Zip(_) => Err(ZIP.into()),
    }
}
