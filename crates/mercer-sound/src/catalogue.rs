//! Sound files, grouped into tracks.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use mercer_estimator::Oversight;
use mercer_nn::try_par_map;
use mercer_recommend::Ids;

use crate::audio::is_wav;
use crate::naming::{Items, without_ending};
use crate::{Clip, Error, Naming, Result, Track};

/// The files of each track, not yet decoded.
#[derive(Clone, Debug)]
pub struct Catalogue {
    /// By the tracks' IDs.
    pub files: BTreeMap<String, Vec<PathBuf>>,
    /// What made those IDs.
    pub naming: Naming,
    /// Other files, and hidden files and folders.
    pub strays: Vec<PathBuf>,
}

/// The files of a [`Catalogue`] that could be decoded.
#[derive(Debug)]
pub struct DecodedTracks {
    /// In the order of their IDs. There is at least one.
    pub tracks: Vec<Track>,
    /// Why each file that was left out could not be used: it is silent, too short or damaged.
    pub faults: Vec<Error>,
}

struct Found {
    path: PathBuf,
    /// Its path below the folder that was given.
    below: PathBuf,
}

impl Catalogue {
    /// Lists these files and folders. With no `naming`, it takes the one that finds most of the
    /// `items`. Tracks that are not among them are kept too.
    pub fn open(paths: &[impl AsRef<Path>], items: &Ids, naming: Option<Naming>) -> Result<Self> {
        let (mut found, mut strays) = (Vec::new(), Vec::new());
        for root in paths.iter().map(AsRef::as_ref) {
            let (sounds, others) = mercer_io::list_folder(root, is_sound)
                .map_err(|error| Error::in_file(error.file.as_ref(), error.cause))?;
            if sounds.is_empty() {
                return Err(Error::in_file(root, "it holds no WAV, FLAC, MP3 or Ogg file"));
            }
            strays.extend(others);
            found.extend(sounds.into_iter().map(|path| {
                let folder = if path == root { root.parent().unwrap_or(root) } else { root };
                Found { below: path.strip_prefix(folder).unwrap_or(&path).into(), path }
            }));
        }

        let spellings = Items::new(items);
        let ids = |naming: Naming| naming.ids(found.iter().map(|it| &*it.below), &spellings);
        let known = |&naming: &Naming| {
            ids(naming).iter().filter_map(|id| items.find(id)).collect::<HashSet<_>>().len()
        };
        let naming = naming.or_else(|| Naming::ALL.into_iter().rev().max_by_key(known));
        let naming = naming.unwrap_or(Naming::Name);
        if matches!(naming, Naming::Name | Naming::Prefix) {
            check_names_differ(&found)?;
        }
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for (id, Found { path, .. }) in ids(naming).into_iter().zip(found) {
            files.entry(id).or_default().push(path);
        }
        Ok(Self { files, naming, strays })
    }

    /// Decodes every file, on the current rayon pool. The observer's `iterations` count the files that
    /// are done, and its `problems` all of them. If none can be used, the first one's fault is the error.
    pub fn decode(&self, oversight: &Oversight) -> Result<DecodedTracks> {
        let paths: Vec<_> = self.files.values().flatten().collect();
        let untimed = Oversight { limits: Default::default(), ..oversight.clone() };
        let monitor = untimed.monitor(paths.len());
        let clips = try_par_map(paths, |path| {
            let clip = Clip::read(path);
            monitor.advance(1, f64::NAN).map(|()| clip).map_err(|_| Error::Cancelled)
        });
        let mut clips = clips?.into_iter();

        let (mut tracks, mut faults) = (Vec::new(), Vec::new());
        for (id, files) in &self.files {
            let own = clips.by_ref().take(files.len());
            let clips: Vec<_> =
                own.filter_map(|it| it.map_err(|it| faults.push(it)).ok()).collect();
            tracks.extend((!clips.is_empty()).then(|| Track { id: id.clone(), clips }));
        }
        match (tracks.is_empty(), faults.is_empty()) {
            (false, _) => Ok(DecodedTracks { tracks, faults }),
            (true, false) => Err(faults.swap_remove(0)),
            (true, true) => Err(Error::Data("there are no tracks".into())),
        }
    }
}

/// Two albums' `01.mp3` are not one track.
fn check_names_differ(found: &[Found]) -> Result<()> {
    let mut first_of = HashMap::new();
    for Found { path, below } in found {
        let first: &Path = first_of.entry(Naming::Name.id(below)).or_insert(path.as_path());
        if first.parent() != path.parent() {
            let (first, path) = (first.display(), path.display());
            let advice = "rename one, or name tracks by their paths (--naming path)";
            return Err(Error::Setting(format!("{first} and {path} have one name; {advice}")));
        }
    }
    Ok(())
}

fn is_sound(path: &Path) -> bool {
    let (name, mut head) = (path.file_name().unwrap_or_default().to_string_lossy(), [0; 12]);
    if without_ending(&name) != name {
        return true;
    }
    File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && (is_wav(&head)
            || matches!(head, [b'I', b'D', b'3', 2..=4, ..] | [0xFF, 0xFB, ..])
            || head.starts_with(b"fLaC")
            || head.starts_with(b"OggS"))
}
