//! Replaces a file whole or not at all: write beside it, flush to the disk, rename.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::Standard;
use crate::access::Access;
use crate::draft::Draft;
use crate::paths::{is_among, resolve};
use crate::terminal::Escaping;

/// A file to be written whole or not at all, which has been checked before the work that fills it.
///
/// A symbolic link is followed, even if its target is yet to exist. A file that is replaced keeps
/// its permissions and group. A new one can be read only by those who can read all of its inputs.
/// A device, a pipe, or a file that the shell has opened under a name like `/dev/stdout` cannot be
/// replaced, so it is appended to.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    /// The file whose permissions it takes, if that exists: itself, unless it is a substitute.
    original: PathBuf,
    /// The most that a new file may allow.
    ceiling: Option<Access>,
}

/// Why a path cannot be an [`Output`]. Its text is fit to show after the file's name.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Refusal {
    #[error("it is one of the inputs")]
    IsInput,
    #[error("cannot write it: {0}")]
    Unwritable(#[from] io::Error),
}

/// Runs `write` on an [`Output`] that has no inputs.
pub fn write_atomically<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    Output::unchecked(path).write(write)
}

/// Fails if [`write_atomically`] could not write to `path`, and changes nothing.
pub fn check_writable(path: &Path) -> io::Result<()> {
    if is_stream(path) { Ok(()) } else { Draft::beside(&writable_target(path)?, None).map(drop) }
}

impl Output {
    /// Checks `path`, and changes nothing. Among the `inputs`, `-` is standard input.
    pub fn new(path: &Path, inputs: &[&Path]) -> Result<Self, Refusal> {
        if is_among(path, inputs) {
            return Err(Refusal::IsInput);
        }
        check_writable(path)?;
        let ceiling = resolve(path).ok().and_then(|target| Access::common_to(inputs, &target));
        Ok(Self { ceiling, ..Self::unchecked(path) })
    }

    fn unchecked(path: &Path) -> Self {
        Self { path: path.into(), original: path.into(), ceiling: None }
    }

    /// Makes it a substitute for the file at `original`, with that one's permissions and group.
    pub fn in_place_of(self, original: &Path) -> Self {
        Self { original: original.into(), ..self }
    }

    /// As it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs `write` on a new file, which takes the output's place only if all goes well.
    pub fn write<E: From<io::Error>>(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<(), E> {
        let write_to = |sink: &mut dyn Write| -> Result<(), E> {
            let mut sink = BufWriter::new(sink);
            write(&mut sink)?;
            Ok(sink.flush()?)
        };
        if is_stream(&self.path) {
            let stream = OpenOptions::new().append(true).open(&self.path)?;
            return write_to(&mut Escaping::if_terminal(stream));
        }
        let (draft, mut file) = self.draft()?;
        write_to(&mut file)?;
        file.sync_all()?;
        Ok(draft.commit()?)
    }

    /// The same for a function that takes a path, as a model's `save` does.
    pub fn save<E: From<io::Error>>(
        &self,
        save: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<(), E> {
        if is_stream(&self.path) {
            return save(&self.path);
        }
        let (draft, _) = self.draft()?;
        save(draft.path())?;
        Ok(draft.commit()?)
    }

    #[cfg_attr(not(unix), allow(unreachable_code))]
    fn draft(&self) -> io::Result<(Draft, File)> {
        let target = writable_target(&self.path)?;
        let access = match (Access::of(&self.original), &self.ceiling) {
            // An ordinary new file shows what the umask, or the folder's default ACL, allows.
            (None, Some(ceiling)) => {
                Some(ceiling.within(&Draft::beside(&target, None)?.1.metadata()?))
            }
            (kept, _) => kept,
        };
        Draft::beside(&target, access.as_ref())
    }
}

fn writable_target(path: &Path) -> io::Result<PathBuf> {
    match fs::metadata(path) {
        // Renaming would get past a read-only file, so ask for the right to write to it.
        Ok(_) => drop(OpenOptions::new().write(true).open(path)?),
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        // Among these is a link that the system refuses to follow.
        Err(error) => return Err(error),
    }
    resolve(path)
}

fn is_stream(path: &Path) -> bool {
    Standard::behind(path).is_some()
        || ["/dev/fd", "/proc/self/fd"].iter().any(|descriptors| path.starts_with(descriptors))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}
