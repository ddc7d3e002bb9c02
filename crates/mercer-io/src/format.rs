//! Tells the formats apart by their first bytes, and LIBSVM text from a table by its first lines.

use encoding_rs::Encoding;
use memchr::memmem;

use crate::array::{Array, idx, npy};
use crate::blocks::lines;
use crate::compression::decompress;
use crate::source::{Source, decoded, peek};
use crate::table::Expected;
use crate::{Cause, Fault, Format, Result, libsvm};

#[cfg_attr(not(all(feature = "parquet", feature = "xlsx")), allow(dead_code))]
pub(crate) enum Content<'a> {
    /// In UTF-8, with no byte-order mark.
    Text(Source<'a>),
    Array(Format, Array<'a>),
    Parquet(Source<'a>),
    Zip(Source<'a>),
}

impl Content<'_> {
    /// The error of a reader that does not take it.
    pub(crate) fn refusal(self) -> Fault {
        Fault::from(Cause::OtherFormat(match self {
            Self::Text(_) => "text",
            Self::Array(..) => "an array of numbers",
            Self::Parquet(_) => "a Parquet file",
            Self::Zip(_) => "a zip archive (as npz and xlsx files are)",
        }))
    }
}

pub(crate) fn identify<'a>(
    source: Source<'a>,
    encoding: Option<&'static Encoding>,
) -> Result<Content<'a>> {
    let source = decompress(source)?;
    #[cfg(feature = "xlsx")]
    let source = crate::archive::unzip_single_file(source)?;
    let (head, source) = peek(source, 8)?;
    let other = |what| Err(Cause::OtherFormat(what).into());
    match head[..] {
        _ if head.starts_with(b"\x93NUMPY") => Ok(Content::Array(Format::Npy, npy::open(source)?)),
        [0, 0, 0x08..=0x0e, ..] => Ok(Content::Array(Format::Idx, idx::open(source)?)),
        [b'P', b'A', b'R', b'1', 0x15, ..] => Ok(Content::Parquet(source)),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => other("UTF-32 text"),
        // The mark outranks any encoding that was named.
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xef, 0xbb, 0xbf, ..] => {
            Ok(Content::Text(decoded(source, None)))
        }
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

/// Web applications export these under the name of an xls file.
pub(crate) fn is_markup(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let starts = |tag: &&str| {
        head.get(..tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag.as_bytes()))
    };
    ["<?xml", "<!doctype", "<html", "<table"].iter().any(starts)
}

/// One value a line could be either, so there the caller's expectation decides.
pub(crate) fn is_table(head: &[u8], expected: &Expected) -> bool {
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
