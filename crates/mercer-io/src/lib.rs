#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod array;
mod blocks;
mod compression;
mod dataset;
mod error;
mod folder;
mod format;
mod libsvm;
mod mps;
mod prose;
pub mod table;
mod unpacked;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use mercer_linalg::Matrix;

pub use array::npy::write_npy;
pub use blocks::MAX_LINE_BYTES;
pub use dataset::{Dataset, Format};
pub use error::{Cause, Error};
pub use folder::list_folder;
pub use libsvm::{MAX_INDEX, MAX_LABEL_BYTES};
pub use mercer_data::{Labels, Place, Places};
pub use mps::{Bounded, MAX_MPS_BYTES, MpsCause, Program};
pub use prose::MAX_TEXT_BYTES;
pub use unpacked::MAX_UNPACKED_RATIO;

use crate::error::Fault;
use crate::libsvm::Zeros;
use crate::table::{Dialect, TableReader};

/// A data file of any kind.
pub enum Opened<'a> {
    /// LIBSVM text or an array, read whole.
    Matrix(Dataset),
    /// A table, whose rows are still to be read.
    Table(TableReader<'a>),
}

/// Opens a table, or reads any other data file. The path `-` is standard input, and a folder is
/// the parts of a Parquet table.
pub fn open(path: impl AsRef<Path>, dialect: &Dialect) -> Result<Opened<'static>, Error> {
    let (path, name) = (path.as_ref(), name_of(path.as_ref()));
    #[cfg(feature = "parquet")]
    if path != Path::new("-") && path.is_dir() {
        return TableReader::parquet_folder(path, &name).map(Opened::Table);
    }
    let on_disk = Some(path).filter(|&path| path != Path::new("-") && path.is_file());
    format::open(source(path)?, on_disk, &name, dialect).map_err(|fault| fault.in_file(&name))
}

/// Opens as [`open`] does, from any source. Errors call it `name`.
pub fn open_from<'a>(
    source: impl Read + Send + 'a,
    name: &str,
    dialect: &Dialect,
) -> Result<Opened<'a>, Error> {
    format::open(Box::new(source), None, name, dialect).map_err(|fault| fault.in_file(name))
}

/// Reads features, with their labels where the file has them. The path `-` is standard input.
pub fn read(path: impl AsRef<Path>) -> Result<Dataset, Error> {
    let path = path.as_ref();
    read_from(source(path)?, &name_of(path))
}

/// Reads as [`read`] does, from any source. Errors call it `name`.
pub fn read_from(source: impl Read + Send, name: &str) -> Result<Dataset, Error> {
    format::read_dataset(Box::new(source), Zeros::Drop).map_err(|fault| fault.in_file(name))
}

/// Reads as [`read`] does, but stores the zeros that LIBSVM text spells out, for a caller that
/// writes the text again.
pub fn read_keeping_zeros(path: impl AsRef<Path>) -> Result<Dataset, Error> {
    let path = path.as_ref();
    format::read_dataset(source(path)?, Zeros::Keep).map_err(|fault| fault.in_file(&name_of(path)))
}

/// Reads one label or number a row: a vector in IDX or `.npy`, or text with one on each line.
pub fn read_labels(path: impl AsRef<Path>) -> Result<Labels, Error> {
    let path = path.as_ref();
    read_labels_from(source(path)?, &name_of(path))
}

/// Reads as [`read_labels`] does, from any source. Errors call it `name`.
pub fn read_labels_from(source: impl Read + Send, name: &str) -> Result<Labels, Error> {
    format::read_labels(Box::new(source)).map_err(|fault| fault.in_file(name))
}

/// Reads IDX or `.npy` as [`read`] does, with the length of each dimension. None for any other file.
pub fn read_array(path: impl AsRef<Path>) -> Result<Option<(Vec<usize>, Matrix)>, Error> {
    let path = path.as_ref();
    format::read_array(source(path)?).map_err(|fault| fault.in_file(&name_of(path)))
}

/// Reads a linear or quadratic program: MPS or QPS, in fixed or free form.
pub fn read_program(path: impl AsRef<Path>) -> Result<Program, Error> {
    let path = path.as_ref();
    read_program_from(source(path)?, &name_of(path))
}

/// Reads as [`read_program`] does, from any source. Errors call it `name`.
pub fn read_program_from(source: impl Read + Send, name: &str) -> Result<Program, Error> {
    let read = || mps::read(compression::decompress(Box::new(source))?);
    read().map_err(|fault| fault.in_file(name))
}

/// Reads UTF-8 text, or UTF-16 that has a byte-order mark. The mark is dropped, and CRLF and CR
/// become LF. The path `-` is standard input.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    let path = path.as_ref();
    format::read_text(source(path)?).map_err(|fault| fault.in_file(&name_of(path)))
}

/// What messages call `path`.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

type Source<'a> = Box<dyn Read + Send + 'a>;

fn source(path: &Path) -> Result<Source<'static>, Error> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    match File::open(path) {
        Ok(file) => Ok(Box::new(file)),
        Err(error) => Err(Fault::from(error).in_file(&name_of(path))),
    }
}
