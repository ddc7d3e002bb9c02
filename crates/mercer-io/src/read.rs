//! The entry points: one function for each kind of data that a caller can ask for.

use std::io::Read;
use std::path::Path;

use encoding_rs::Encoding;

use crate::blocks::BLOCK_BYTES;
use crate::error::Fault;
use crate::format::{Content, identify, is_markup, is_table};
use crate::libsvm::{self, Zeros};
use crate::source::{Source, name_of, peek, with_file};
use crate::table::{Dialect, TableReader};
use crate::{
    Cause, Dataset, Error, Labels, MAX_TEXT_BYTES, Matrix, Places, Program, Result, mps, text,
};

/// A data file of any kind.
pub enum Opened<'a> {
    /// LIBSVM text or an array, read whole.
    Matrix(Dataset),
    /// A table, whose rows are still to be read.
    Table(TableReader<'a>),
}

/// Opens a table, or reads any other data file. The path `-` is standard input, and a folder is
/// the parts of a Parquet table.
#[doc(alias("read_csv", "read_excel", "read_parquet"))]
pub fn open(path: impl AsRef<Path>, dialect: &Dialect) -> Result<Opened<'static>, Error> {
    let (path, name) = (path.as_ref(), name_of(path.as_ref()));
    #[cfg(feature = "parquet")]
    if path != Path::new("-")
        && let Some(reader) = TableReader::parquet_on_disk(path, &name)?
    {
        return Ok(Opened::Table(reader));
    }
    with_file(path, |source| opened(source, &name, dialect))
}

/// Opens as [`open`] does, from any source. Errors call it `name`.
pub fn open_from<'a>(
    source: impl Read + Send + 'a,
    name: &str,
    dialect: &Dialect,
) -> Result<Opened<'a>, Error> {
    opened(Box::new(source), name, dialect).map_err(|fault| fault.in_file(name))
}

fn opened<'a>(source: Source<'a>, name: &str, dialect: &Dialect) -> Result<Opened<'a>> {
    let named = |label: &String| {
        Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| Cause::UnknownEncoding(label.clone()))
    };
    match identify(source, dialect.encoding.as_ref().map(named).transpose()?)? {
        Content::Text(text) => match peek(text, BLOCK_BYTES)? {
            (head, _) if is_markup(&head) => Err(Cause::OtherWorkbook("an HTML or XML document"))?,
            (head, text) if dialect.separator.is_some() || is_table(&head, &dialect.expected) => {
                TableReader::delimited(text, name, dialect).map(Opened::Table)
            }
            (_, text) => libsvm::read(text, Zeros::Drop).map(Opened::Matrix),
        },
        #[cfg(feature = "parquet")]
        Content::Parquet(source) => TableReader::parquet(source, name).map(Opened::Table),
        #[cfg(feature = "xlsx")]
        Content::Zip(source) => TableReader::workbook(source, name, dialect).map(Opened::Table),
        other => dataset(other, Zeros::Drop).map(Opened::Matrix),
    }
}

/// Reads features, with their labels where the file has them. The path `-` is standard input.
#[doc(alias = "load_svmlight_file")]
pub fn read(path: impl AsRef<Path>) -> Result<Dataset, Error> {
    with_file(path.as_ref(), |source| dataset(identify(source, None)?, Zeros::Drop))
}

/// Reads as [`read`] does, from any source. Errors call it `name`.
pub fn read_from(source: impl Read + Send, name: &str) -> Result<Dataset, Error> {
    let read = || dataset(identify(Box::new(source), None)?, Zeros::Drop);
    read().map_err(|fault| fault.in_file(name))
}

/// Reads as [`read`] does, but stores the zeros that LIBSVM text spells out, for a caller that
/// writes the text again.
pub fn read_keeping_zeros(path: impl AsRef<Path>) -> Result<Dataset, Error> {
    with_file(path.as_ref(), |source| dataset(identify(source, None)?, Zeros::Keep))
}

fn dataset(content: Content<'_>, zeros: Zeros) -> Result<Dataset> {
    match content {
        Content::Text(text) => libsvm::read(text, zeros),
        Content::Array(format, array) => {
            let features = array.into_matrix()?;
            Ok(Dataset { features, labels: None, format, places: Places::default() })
        }
        other => Err(other.refusal()),
    }
}

/// Reads one label or number a row: a vector in IDX or `.npy`, or text with one on each line.
pub fn read_labels(path: impl AsRef<Path>) -> Result<Labels, Error> {
    with_file(path.as_ref(), labels)
}

/// Reads as [`read_labels`] does, from any source. Errors call it `name`.
pub fn read_labels_from(source: impl Read + Send, name: &str) -> Result<Labels, Error> {
    labels(Box::new(source)).map_err(|fault| fault.in_file(name))
}

fn labels(source: Source<'_>) -> Result<Labels> {
    match identify(source, None)? {
        Content::Text(text) => libsvm::column::read(text),
        Content::Array(_, array) => array.into_labels(),
        other => Err(other.refusal()),
    }
}

/// Reads IDX or `.npy` as [`read`] does, with the length of each dimension. None for any other file.
pub fn read_array(path: impl AsRef<Path>) -> Result<Option<(Vec<usize>, Matrix)>, Error> {
    with_file(path.as_ref(), |source| match identify(source, None) {
        Ok(Content::Array(_, array)) => Ok(Some((array.shape.clone(), array.into_matrix()?))),
        Ok(_) | Err(Fault(_, Cause::OtherFormat(_) | Cause::OtherWorkbook(_))) => Ok(None),
        Err(fault) => Err(fault),
    })
}

/// Reads a linear or quadratic program: MPS or QPS, in fixed or free form.
pub fn read_program(path: impl AsRef<Path>) -> Result<Program, Error> {
    with_file(path.as_ref(), mps::read)
}

/// Reads as [`read_program`] does, from any source. Errors call it `name`.
pub fn read_program_from(source: impl Read + Send, name: &str) -> Result<Program, Error> {
    mps::read(Box::new(source)).map_err(|fault| fault.in_file(name))
}

/// Reads UTF-8 text, or UTF-16 that has a byte-order mark. The mark is dropped, and CRLF and CR
/// become LF. The path `-` is standard input.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    with_file(path.as_ref(), |source| match identify(source, None)? {
        Content::Text(source) => text::read(source, MAX_TEXT_BYTES),
        other => Err(other.refusal()),
    })
}
