//! Which track a file is part of.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;

use mercer_recommend::Ids;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// The endings of the files that are read.
const ENDINGS: [&str; 6] = ["wav", "wave", "flac", "mp3", "ogg", "oga"];

/// Which part of a file's path is its track's ID. Files with the same ID are clips of one track.
/// Model files hold these by their places, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Naming {
    /// `rock/abba/sos_2.mp3` is `sos_2`.
    Name,
    /// It is `rock/abba/sos_2`.
    Path,
    /// It is `sos`: the name up to its last `_` or `-`, if it ends in a digit.
    Prefix,
    /// It is `abba`. A file that is in no folder goes by its name.
    Folder,
    /// It is `rock`, likewise.
    TopFolder,
}

impl Naming {
    /// Where several fit a table equally well, the first is taken.
    pub(crate) const ALL: [Self; 5] =
        [Self::Name, Self::Path, Self::Prefix, Self::Folder, Self::TopFolder];

    /// The ID of a file, from its path below the folder that was given.
    pub(crate) fn id(self, path: &Path) -> String {
        let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        let Some((file, folders)) = parts.split_last() else { return String::new() };
        let name = without_ending(file);
        match (self, folders) {
            (Self::Path, _) => without_ending(&parts.join("/")).into(),
            (Self::Prefix, _) if name.ends_with(|last: char| last.is_ascii_digit()) => {
                let prefix = name.rsplit_once(['_', '-']).map(|(prefix, _)| prefix.trim_end());
                prefix.filter(|prefix| !prefix.is_empty()).unwrap_or(name).into()
            }
            (Self::Folder, [.., folder]) | (Self::TopFolder, [folder, ..]) => folder.to_string(),
            _ => name.into(),
        }
    }

    /// Each file's ID, spelled as the table spells it if it is there.
    pub(crate) fn ids<'a>(
        self,
        paths: impl Iterator<Item = &'a Path>,
        items: &Items<'_>,
    ) -> Vec<String> {
        let id = |path| {
            // A name that the table has whole is no clip's.
            let whole = (self == Self::Prefix).then(|| Self::Name.id(path));
            whole.filter(|name| items.like(name).is_some()).unwrap_or_else(|| self.id(path))
        };
        let ids: Vec<_> = paths.map(id).collect();
        let exact: HashSet<_> = ids.iter().map(String::as_str).collect();
        // If both `7` and `007` have files, they are two tracks.
        let respelled = |id: &String| {
            let like = items.like(id).filter(|item| !exact.contains(item));
            like.filter(|_| items.ids.find(id).is_none()).unwrap_or(id).to_owned()
        };
        ids.iter().map(respelled).collect()
    }
}

impl fmt::Display for Naming {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Name => "name",
            Self::Path => "path",
            Self::Prefix => "prefix",
            Self::Folder => "folder",
            Self::TopFolder => "top-folder",
        })
    }
}

/// A table's items, to be found however a file system or a spreadsheet has spelled them.
pub(crate) struct Items<'a> {
    ids: &'a Ids,
    /// None where two items have the same key.
    by_key: HashMap<String, Option<&'a str>>,
}

impl<'a> Items<'a> {
    pub(crate) fn new(ids: &'a Ids) -> Self {
        let mut by_key = HashMap::new();
        for id in ids.iter() {
            by_key.entry(key(id)).and_modify(|only| *only = None).or_insert(Some(id));
        }
        Self { ids, by_key }
    }

    fn like(&self, id: &str) -> Option<&'a str> {
        *self.by_key.get(&key(id))?
    }
}

fn key(id: &str) -> String {
    let id = without_ending(id);
    if id.bytes().all(|byte| byte.is_ascii_digit()) {
        return id.trim_start_matches('0').into();
    }
    id.nfc().collect::<String>().to_lowercase().replace('\\', "/")
}

/// What comes before a sound file's ending, or all of it.
pub(crate) fn without_ending(name: &str) -> &str {
    let is_known = |ending: &str| ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending));
    name.rsplit_once('.').filter(|(_, ending)| is_known(ending)).map_or(name, |(stem, _)| stem)
}
