//! Paths that lead to the process's own standard streams.

use std::path::Path;

use same_file::Handle;

use crate::paths::{has, open};

/// A stream that the shell opened. A file behind one must not be replaced under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standard {
    /// Standard output.
    Output,
    /// Standard error.
    Error,
}

impl Standard {
    /// The stream that `path` is a name for, such as `/dev/stdout`, or that has been sent to the
    /// file at `path`.
    pub fn behind(path: &Path) -> Option<Self> {
        let is_among = |names: [&str; 3]| names.iter().any(|name| path == Path::new(name));
        if is_among(["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]) {
            return Some(Self::Output);
        } else if is_among(["/dev/stderr", "/dev/fd/2", "/proc/self/fd/2"]) {
            return Some(Self::Error);
        }
        let file = open(path)?;
        [Self::Output, Self::Error].into_iter().find(|stream| stream.file().as_ref() == Some(&file))
    }

    /// Whether it has been sent to one of the files `inputs`, as by `>>`.
    pub fn is_among(self, inputs: &[&Path]) -> bool {
        self.file().is_some_and(|file| has(inputs, &file))
    }

    /// The regular file that it has been sent to.
    fn file(self) -> Option<Handle> {
        let handle = if self == Self::Output { Handle::stdout() } else { Handle::stderr() };
        handle.ok().filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file()))
    }
}
