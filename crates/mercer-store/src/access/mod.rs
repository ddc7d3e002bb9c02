//! Who may use a file on Unix: its mode, its owner, its group and its access control list.

#[cfg(target_os = "linux")]
mod acl;

use std::collections::HashSet;
use std::fs::{self, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

const OWNER: u32 = 0o700;
const GROUP: u32 = 0o070;
const ALL_READ: u32 = 0o044;

#[derive(Clone, Debug)]
pub(crate) struct Access {
    mode: u32,
    /// None leaves it as a new file has it, here and below.
    owner: Option<u32>,
    group: Option<Group>,
}

/// Those whom the mode's middle bits govern: a group, and whoever an ACL names.
#[derive(Clone, Debug, PartialEq)]
struct Group {
    id: u32,
    #[cfg(target_os = "linux")]
    acl: Option<Vec<u8>>,
}

impl Group {
    fn of(_path: &Path, metadata: &Metadata) -> Self {
        Self {
            id: metadata.gid(),
            #[cfg(target_os = "linux")]
            acl: acl::read(_path),
        }
    }

    /// Only a member may give a file to a group.
    fn take(&self, file: &File) -> io::Result<()> {
        if file.metadata()?.gid() != self.id {
            fchown(file, None, Some(self.id))?;
        }
        #[cfg(target_os = "linux")]
        acl::write(file, self.acl.as_deref())?;
        Ok(())
    }
}

impl Access {
    /// That of the file at `path`, if there is one.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        let (owner, group) = (Some(metadata.uid()), Some(Group::of(path, &metadata)));
        Some(Self { mode: metadata.mode() & 0o777, owner, group })
    }

    /// The most that a file at `target` may allow, if its readers must be readers of all the
    /// `inputs`. None if anyone can read them.
    ///
    /// A closed folder above an input guards it too, and counts unless it also guards the target.
    pub(crate) fn common_to(inputs: &[&Path], target: &Path) -> Option<Self> {
        let mut seen: HashSet<_> = target.ancestors().map(Path::to_path_buf).collect();
        let mut guards = Vec::new();
        for input in inputs.iter().flat_map(|input| with_contents(input)) {
            // The mode of a pipe or a terminal says nothing about what passes through it.
            let input = input.canonicalize().ok().filter(|path| path.is_file() || path.is_dir());
            let paths = input.iter().flat_map(|input| input.ancestors());
            let unseen = paths.take_while(|path| seen.insert(path.to_path_buf()));
            guards.extend(unseen.filter_map(Self::of_guard));
        }
        guards.into_iter().reduce(|one, other| match one.group == other.group {
            true => Self { mode: one.mode & other.mode, ..one },
            false => Self { mode: OWNER, owner: None, group: None },
        })
    }

    /// Whom a file or a folder lets through to the data, unless that is everyone.
    fn of_guard(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        let mode = match metadata.mode() {
            // The right to enter a folder stands for the right to read.
            mode if metadata.is_dir() => ((mode & 0o111) << 2) | (mode & 0o222),
            mode => mode,
        };
        (mode & ALL_READ != ALL_READ).then(|| Self {
            mode: OWNER | (mode & GROUP),
            owner: None,
            group: (mode & GROUP != 0).then(|| Group::of(path, &metadata)),
        })
    }

    /// Less whatever `other` does not allow.
    pub(crate) fn within(&self, other: &Metadata) -> Self {
        Self { mode: self.mode & other.mode(), ..self.clone() }
    }

    /// The file starts private, since whoever opens it while it is empty can read it later. What
    /// the user or the file system cannot grant is left out.
    pub(crate) fn create(&self, path: &Path) -> io::Result<File> {
        let file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
        let mode = match self.group.as_ref().map(|group| group.take(&file)) {
            // Under another group, all but the owner get what both the group and the rest had.
            Some(Err(_)) => (self.mode & OWNER) | ((self.mode & (self.mode >> 3) & 0o7) * 0o011),
            _ => self.mode,
        };
        let _ = file.set_permissions(Permissions::from_mode(mode));
        let _ = fchown(&file, self.owner, None);
        Ok(file)
    }
}

/// An input and, if it is a folder such as one of Parquet parts, all in it that is not hidden.
fn with_contents(input: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let input = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
    let entries = WalkDir::new(input).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    entries.flatten().map(walkdir::DirEntry::into_path)
}
