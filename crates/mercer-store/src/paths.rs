//! What a path leads to.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

/// Linux follows no more.
const MOST_LINKS: usize = 40;

/// Where a file is, or will be once it is written: an absolute path with no symbolic link in it.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = Path::new(".").join(path);
    for _ in 0..=MOST_LINKS {
        // `file_name` passes over a final `/` or `/.`, which make the name a folder's.
        let ends_path =
            |name: &&OsStr| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
        let Some((folder, name)) = path.parent().zip(path.file_name().filter(ends_path)) else {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a file's name"));
        };
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.canonicalize()?.join(name)),
        }
    }
    Err(io::Error::new(ErrorKind::InvalidInput, "it leads through too many symbolic links"))
}

/// Whether `file` is one of the `inputs`, under any name. Among those, `-` is standard input.
pub fn is_among(file: &Path, inputs: &[&Path]) -> bool {
    open(file).is_some_and(|file| has(inputs, &file))
}

pub(crate) fn has(inputs: &[&Path], file: &Handle) -> bool {
    let open =
        |input: &&Path| if *input == Path::new("-") { Handle::stdin().ok() } else { open(input) };
    inputs.iter().filter_map(open).any(|input| input == *file)
}

/// Opens only regular files, since opening a named pipe would block.
pub(crate) fn open(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}
