//! The files of one kind in a folder.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{Error, Fault};

/// The wanted files in and below a folder, and then all others with any hidden folders, both in the
/// order of their names. Links are followed, and a file is its own listing, whatever its name.
pub fn list_folder(
    path: &Path,
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<(Vec<PathBuf>, Vec<PathBuf>), Error> {
    let (mut wanted, mut others) = (Vec::new(), Vec::new());
    let mut entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let place = error.path().unwrap_or(path).to_owned();
                // Editors lock a file with a hidden link to nowhere.
                if error.depth() > 0 && is_hidden(&place) {
                    others.push(place);
                    continue;
                }
                let cycle = || io::Error::other("it links to a folder above it");
                let cause = error.into_io_error().unwrap_or_else(cycle);
                return Err(Fault::from(cause).in_file(&place.display().to_string()));
            }
        };
        let (kind, is_root) = (entry.file_type(), entry.depth() == 0);
        if !is_root && is_hidden(entry.path()) {
            others.push(entry.into_path());
            if kind.is_dir() {
                entries.skip_current_dir();
            }
        } else if !kind.is_dir() && (is_root || kind.is_file() && is_wanted(entry.path())) {
            wanted.push(entry.into_path());
        } else if !kind.is_dir() {
            others.push(entry.into_path());
        }
    }
    Ok((wanted, others))
}

/// Includes the folders of thumbnails and attributes that macOS and Synology leave.
pub(crate) fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name == "__MACOSX" || name == "@eaDir"
}
