//! Paths that lead to the process's own standard streams.

use std::path::Path;

use same_file::Handle;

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
        // Opening a named pipe would block.
        let file = path.is_file().then(|| Handle::from_path(path))?.ok()?;
        let streams = [(Self::Output, Handle::stdout()), (Self::Error, Handle::stderr())];
        streams.into_iter().find_map(|(stream, handle)| (handle.ok()? == file).then_some(stream))
    }
}
