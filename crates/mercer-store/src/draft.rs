//! The hidden file that becomes an output. Each is on a list, for a process that must end at once.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::access::Access;

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// While this is held, no other thread makes, commits or removes a draft.
fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every half-written file, and runs `end`, which is to end the process. Meanwhile any
/// thread that starts or finishes a file waits.
pub fn discard_drafts<T>(end: impl FnOnce() -> T) -> T {
    let mut drafts = drafts();
    drafts.drain(..).for_each(|path| drop(fs::remove_file(path)));
    end()
}

/// Removed when it is dropped, unless it has been committed.
pub(crate) struct Draft {
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    /// With no `access`, it has the permissions of any new file.
    pub(crate) fn beside(target: &Path, access: Option<&Access>) -> io::Result<(Self, File)> {
        let create = |path: &Path| match access {
            Some(access) => access.create(path),
            None => File::create_new(path),
        };
        let (folder, mut drafts) = (target.parent().unwrap_or(target), drafts());
        let (file, path) =
            tempfile::Builder::new().prefix(".mercer-").make_in(folder, create)?.keep()?;
        drafts.push(path.clone());
        Ok((Self { path, target: target.into() }, file))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        let mut drafts = drafts();
        fs::rename(&self.path, &self.target)?;
        drafts.retain(|path| *path != self.path);
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        for path in drafts().extract_if(.., |path| *path == self.path) {
            let _ = fs::remove_file(path);
        }
    }
}
