//! Where a subcommand's rows go: the file that `-o` names, or else standard output.

use std::io::Write;
use std::path::Path;

use mercer_store::Standard;

use crate::console::{Console, print_any, write_json};
use crate::error::Error;
use crate::file_format::FileFormat;
use crate::output::{self, Output};
use crate::spreadsheet;

pub(crate) struct Destination {
    file: Option<Output>,
    pub(crate) format: FileFormat,
}

impl Destination {
    pub(crate) const STDOUT: Self = Self { file: None, format: FileFormat::Tsv };

    /// Fails as [`Output::new`] does.
    pub(crate) fn of(
        path: Option<&Path>,
        inputs: &[&Path],
        formats: &[FileFormat],
    ) -> Result<Self, Error> {
        if let Some(path) = path.filter(|path| !output::is_stdout(path)) {
            let file = Output::new(path, inputs, formats)?;
            Ok(Self { format: file.format, file: Some(file) })
        } else if Standard::Output.is_among(inputs) {
            Err(Error::Stdout(std::io::Error::other(mercer_store::Refusal::IsInput)))
        } else {
            Ok(Self { file: None, format: formats[0] })
        }
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_ref().map(Output::path)
    }

    pub(crate) fn separator(&self) -> u8 {
        if self.format == FileFormat::Csv { b',' } else { b'\t' }
    }

    /// A file is written whole or not at all.
    pub(crate) fn write<E: Into<Error>>(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<(), Error> {
        match &self.file {
            Some(file) => file.write(write),
            None => print_any(write),
        }
    }

    pub(crate) fn write_rows(
        &self,
        rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
    ) -> Result<(), Error> {
        self.write(|sink| {
            let mut table = spreadsheet::Writer::new(sink, self.separator());
            rows.into_iter().try_for_each(|row| table.write(row))?;
            table.flush()
        })
    }

    pub(crate) fn write_json(&self, value: &impl serde::Serialize) -> Result<(), Error> {
        self.write(|sink| write_json(sink, value))
    }
}

/// Those that rows can have.
pub(crate) fn row_formats(console: &Console) -> &'static [FileFormat] {
    if console.json { &[FileFormat::Json] } else { &[FileFormat::Tsv, FileFormat::Csv] }
}
