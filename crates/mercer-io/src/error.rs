use std::io;

use crate::limits::*;
use crate::{MpsCause, Place};

/// Why a file could not be read, and where.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {cause}", place.map(|place| format!(", {place}")).unwrap_or_default())]
pub struct Error {
    /// The file's name.
    pub file: String,
    /// The line or row, unless the whole file is at fault.
    pub place: Option<Place>,
    /// What was wrong.
    pub cause: Cause,
}

/// What was wrong with a file. Its text is fit to show to a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Cause {
    #[error("{0}")]
    Io(io::Error),
    #[error("it holds no data")]
    Empty,
    #[error("this is {0}, which cannot be read here")]
    OtherFormat(&'static str),
    #[error("it unpacks to more than the limit of {} MiB, for a file that grows over \
        {MAX_UNPACKED_RATIO} times", limit >> 20)]
    Unpacked { limit: u64 },
    #[error("this looks like a table, such as CSV, and `label 1:value 2:value` is needed here")]
    Table,

    #[error("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)]
    LongLine,
    #[error("the label is longer than the limit of {MAX_LABEL_BYTES} bytes")]
    LongLabel,
    #[error("the label {0:?} is not printable UTF-8 text")]
    LabelNotText(String),
    #[error(
        "the label {0:?} has a comma or semicolon; give one label a row, and write decimals with a point"
    )]
    CommaInLabel(String),
    #[error("the value is empty")]
    EmptyCell,
    #[error("this line has no label, though the first row has one")]
    MissingLabel,
    #[error("this line has a label, though the first row has none")]
    UnexpectedLabel,
    #[error("{0:?} is not of the form index:value; is the line cut short?")]
    NotAPair(String),
    #[error("{0:?} has no value; is the line cut short?")]
    MissingValue(String),
    #[error("the index in {0:?} is not a whole number from 0 to {MAX_INDEX}")]
    BadIndex(String),
    #[error("the index {0} occurs twice")]
    RepeatedIndex(u32),
    #[error("the value in {0:?} is not a number")]
    BadValue(String),
    #[error("{0:?} has a comma; write decimals with a point, and put spaces between features")]
    CommaInValue(String),
    #[error("{0:?} is not a finite number")]
    NotFinite(String),

    #[error("there is no encoding called {0:?}")]
    UnknownEncoding(String),
    #[error("the text is not UTF-8")]
    NotUtf8,
    #[error("there are more columns than the limit of {MAX_COLUMNS}")]
    ManyColumns,
    #[error("a quote opens here and is not properly closed")]
    OpenQuote,
    #[error("a quote opens here, and the next, on line {last_line}, does not properly close it")]
    StrayQuote { last_line: usize },
    #[error(
        "a quote opens here and closes on line {last_line}, but these lines look like whole rows"
    )]
    QuotedRows { last_line: usize },
    #[error("quotes join this row's {expected} cells into {found}")]
    QuotedSeparator { found: usize, expected: usize },
    #[error("this row has {found} {}, and the table has {expected} columns; {}",
        if *found == 1 { "cell" } else { "cells" },
        if found < expected { "is it cut short, or a note?" } else { "does a cell lack its quotes?" })]
    Ragged { found: usize, expected: usize },
    #[error("it has a header and no rows")]
    NoRows,
    #[error("its Parquet data is damaged or unsupported: {0}")]
    Parquet(String),
    #[error("as an xlsx workbook or a zip archive, it is damaged or cut short: {0}")]
    DamagedArchive(String),
    #[error("this is {0}, which cannot be read here; save it as xlsx or CSV")]
    OtherWorkbook(&'static str),
    #[error("this zip archive is neither a workbook nor one file of data; unpack the one meant")]
    Archive,
    #[error("{part} unpacks to more than the limit of {} MiB; give the table as plain CSV", limit >> 20)]
    LargeArchive { part: &'static str, limit: u64 },
    #[error("it has no sheet {name:?}; its sheets are {known:?}")]
    NoSheet { name: String, known: Vec<String> },
    #[error(
        "the formula in column {0} was saved with no result; have a spreadsheet program compute and save the workbook"
    )]
    Uncomputed(String),
    /// What is wrong with a folder of Parquet parts.
    #[error("{0}")]
    Parts(String),
    #[error(transparent)]
    Columns(#[from] mercer_table::Error),

    #[error("its header is malformed: {0}")]
    Header(&'static str),
    #[error("arrays of type {0:?} cannot be read here; save it as floats or integers")]
    ElementType(String),
    #[error("it is cut short: the header promises {promised} values, and {found} are there")]
    CutShort { promised: usize, found: usize },
    #[error("it goes on after the {0} values that its header promises")]
    Trailing(usize),
    #[error("column {column} is {value}, not a finite number")]
    NotFiniteInColumn { column: usize, value: f64 },
    #[error("the label is too large to be told from its neighbours; keep labels below 2^53")]
    HugeLabel,
    #[error("it must hold one value a row, and nothing else")]
    NotAVector,

    #[error("the text is longer than the limit of {} GiB", MAX_TEXT_BYTES >> 30)]
    LongText,
    #[error("the text is not UTF-8, at the byte {0:#04X}; save it as UTF-8")]
    StrayByte(u8),

    #[error(transparent)]
    Mps(#[from] MpsCause),
}

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

/// An [`Error`] that does not know its file yet.
#[derive(Debug)]
pub(crate) struct Fault(pub(crate) Option<Place>, pub(crate) Cause);

impl Fault {
    pub(crate) fn in_file(self, file: &str) -> Error {
        Error { file: file.into(), place: self.0, cause: self.1 }
    }
}

impl Cause {
    pub(crate) fn at(self, place: Place) -> Fault {
        Fault(Some(place), self)
    }

    pub(crate) fn in_file(self, file: &str) -> Error {
        Fault::from(self).in_file(file)
    }
}

impl MpsCause {
    pub(crate) fn at(self, place: Place) -> Fault {
        Cause::Mps(self).at(place)
    }
}

impl<T: Into<Cause>> From<T> for Fault {
    fn from(cause: T) -> Self {
        Self(None, cause.into())
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        // A decompressor can pass its cause only inside an `io::Error`.
        error.downcast().unwrap_or_else(Self::Io)
    }
}

/// Whether so many `packed` bytes may become so many `unpacked` ones.
pub(crate) fn check_unpacked(packed: u64, unpacked: u64) -> Result<(), Cause> {
    exceeded(packed, unpacked).map_or(Ok(()), |limit| Err(Cause::Unpacked { limit }))
}

/// A piece of the input, short enough to quote.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const LONGEST: usize = 48;
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]);
    if bytes.len() > LONGEST { format!("{shown}…") } else { shown.into_owned() }
}
