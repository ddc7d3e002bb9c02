//! Replaces a file whole or not at all: write beside it, flush to the disk, rename.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::Standard;

/// Runs `write` on a new file, which takes the place of `path` only if all goes well.
///
/// A symbolic link is followed, and an existing file's permissions are kept. A device, a pipe,
/// or a file that the shell has opened under a name like `/dev/stdout` cannot be replaced, so it is
/// appended to.
pub fn write_atomically<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let write_to = |file: &File| -> Result<(), E> {
        let mut sink = BufWriter::new(file);
        write(&mut sink)?;
        Ok(sink.flush()?)
    };
    if is_stream(path) {
        return write_to(&OpenOptions::new().append(true).open(path)?);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let draft = draft_beside(&path)?;
    write_to(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(path).map_err(io::Error::from)?;
    Ok(())
}

/// Fails if [`write_atomically`] could not write to `path`, and changes nothing.
pub fn check_writable(path: &Path) -> io::Result<()> {
    if is_stream(path) {
        return Ok(());
    }
    draft_beside(&path.canonicalize().unwrap_or_else(|_| path.into())).map(drop)
}

fn is_stream(path: &Path) -> bool {
    Standard::behind(path).is_some()
        || ["/dev/fd", "/proc/self/fd"].iter().any(|descriptors| path.starts_with(descriptors))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let existing = match fs::metadata(path) {
        // Renaming would get past a read-only file, so ask for the right to write to it.
        Ok(_) => Some(OpenOptions::new().write(true).open(path)?.metadata()?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let folder = match path.parent() {
        Some(folder) if !path.to_string_lossy().ends_with(std::path::is_separator) => folder,
        _ => return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a file's name")),
    };
    // Opened as any new file is: tempfile's own way would make the model private to its owner.
    let draft = tempfile::Builder::new()
        .prefix(".mercer-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(draft)
}
