//! A file that the command writes. It is checked before the work, and written whole or not at all.

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

use mercer_store::{Refusal, Standard};

use crate::error::Error;
use crate::file_format::FileFormat;

#[derive(Clone)]
pub(crate) struct Output {
    file: mercer_store::Output,
    pub(crate) format: FileFormat,
}

impl Output {
    /// Fails if `path` cannot be written, is one of the `inputs`, or is named for none of the
    /// `formats`, of which the first is the default.
    pub(crate) fn new(
        path: &Path,
        inputs: &[&Path],
        formats: &[FileFormat],
    ) -> Result<Self, Error> {
        Ok(Self { file: open(path, inputs)?, format: FileFormat::choose(path, formats)? })
    }

    /// `NAME.partial`, which has this one's permissions and group.
    pub(crate) fn partial(&self, inputs: &[&Path]) -> Result<Self, Error> {
        let mut path = PathBuf::from(self.path());
        path.as_mut_os_string().push(".partial");
        Ok(Self { file: open(&path, inputs)?.in_place_of(self.path()), ..*self })
    }

    pub(crate) fn path(&self) -> &Path {
        self.file.path()
    }

    pub(crate) fn write<E: Into<Error>>(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<(), Error> {
        self.file.write(|sink| write(sink).map_err(Into::into)).map_err(|error| match error {
            Error::Write(cause) => cannot_write(self.path(), cause),
            other => other,
        })
    }

    pub(crate) fn save(
        &self,
        save: impl FnOnce(&Path) -> Result<(), mercer_store::Error>,
    ) -> Result<(), Error> {
        self.file.save(save).map_err(|cause| cannot_write(self.path(), cause))
    }
}

/// For a file of any name.
pub(crate) fn open(path: &Path, inputs: &[&Path]) -> Result<mercer_store::Output, Error> {
    mercer_store::Output::new(path, inputs).map_err(|refusal| match refusal {
        Refusal::IsInput => Error::in_file(path, format_args!("{refusal}; choose another with -o")),
        Refusal::Unwritable(_) => Error::in_file(path, refusal),
    })
}

pub(crate) fn cannot_write(output: &Path, cause: impl Display) -> Error {
    Error::in_file(output, format_args!("cannot write it: {cause}"))
}

/// Whether `path` is `-`, or leads to standard output in any other way.
pub(crate) fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || Standard::behind(path) == Some(Standard::Output)
}
