//! Where a subcommand's rows go: the file that `-o` names, or else standard output.

use std::io::Write;
use std::path::Path;

use crate::console::{print_any, write_json};
use crate::error::Error;
use crate::{output, spreadsheet};

pub(crate) struct Destination<'a>(Option<&'a Path>);

impl<'a> Destination<'a> {
    pub(crate) const STDOUT: Self = Self(None);

    /// Fails if it cannot be written, or is one of the `inputs`.
    pub(crate) fn new(path: Option<&'a Path>, inputs: &[&Path]) -> Result<Self, Error> {
        let path = path.filter(|path| !output::is_stdout(path));
        path.iter().try_for_each(|path| output::check(path, inputs))?;
        Ok(Self(path))
    }

    pub(crate) fn file(&self) -> Option<&'a Path> {
        self.0
    }

    pub(crate) fn is_named(&self, extension: &str) -> bool {
        self.0.and_then(Path::extension).is_some_and(|own| own.eq_ignore_ascii_case(extension))
    }

    /// A file is written whole or not at all.
    pub(crate) fn write<E: Into<Error>>(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<(), Error> {
        match self.0 {
            Some(path) => output::write(path, write),
            None => print_any(write),
        }
    }

    /// Commas part the cells in a file named .csv, and tabs elsewhere.
    pub(crate) fn write_rows(
        &self,
        rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
    ) -> Result<(), Error> {
        let separator = if self.is_named("csv") { b',' } else { b'\t' };
        self.write(|sink| {
            let mut table = spreadsheet::Writer::new(sink, separator);
            rows.into_iter().try_for_each(|row| table.write(row))?;
            table.flush()
        })
    }

    pub(crate) fn write_json(&self, value: &impl serde::Serialize) -> Result<(), Error> {
        self.write(|sink| write_json(sink, value))
    }
}
