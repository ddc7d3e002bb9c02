//! A file that the command writes. It is checked before the work, and written whole or not at all.

use std::io::Write;
use std::path::Path;

use mercer_store::Standard;
use same_file::Handle;

use crate::error::Error;
use crate::interrupt;

pub(crate) fn check(output: &Path, inputs: &[&Path]) -> Result<(), Error> {
    if inputs.iter().any(|input| is_same_file(input, output)) {
        return Err(Error::in_file(output, "it is one of the inputs; choose another with -o"));
    }
    mercer_store::check_writable(output).map_err(|error| cannot_write(output, error))
}

/// Ctrl-C waits for it.
pub(crate) fn write<E: Into<Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), Error> {
    let write = |sink: &mut dyn Write| write(sink).map_err(Into::into);
    interrupt::deferred(|| mercer_store::write_atomically(path, write)).map_err(|error| match error
    {
        Error::Write(cause) => cannot_write(path, cause),
        other => other,
    })
}

pub(crate) fn cannot_write(output: &Path, cause: impl std::fmt::Display) -> Error {
    Error::in_file(output, format_args!("cannot write it: {cause}"))
}

/// Whether `path` is `-`, or leads to standard output in any other way.
pub(crate) fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || Standard::behind(path) == Some(Standard::Output)
}

/// Opens only regular files, since opening a named pipe would block.
fn open(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

pub(crate) fn is_same_file(input: &Path, output: &Path) -> bool {
    let input = if input == Path::new("-") { Handle::stdin().ok() } else { open(input) };
    input.is_some() && input == open(output)
}
