use std::path::{Path, PathBuf};

use crate::{Error, Excerpt, MAX_SECONDS, RATE, Result, read_samples};

/// The excerpts of one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    path: PathBuf,
    excerpts: Vec<Excerpt>,
    is_truncated: bool,
}

impl Clip {
    /// Decodes a file. It is an error if it is silent, too short or damaged.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let samples = read_samples(&path)?;
        Ok(Self { is_truncated: samples.len() == MAX_SECONDS * RATE, ..Self::new(path, &samples)? })
    }

    /// From one channel of samples at [`RATE`]. The path only names it.
    pub fn new(path: impl AsRef<Path>, samples: &[f32]) -> Result<Self> {
        let path = path.as_ref();
        let excerpts = Excerpt::all_of(samples).map_err(|fault| Error::in_file(path, fault))?;
        Ok(Self { path: path.into(), excerpts, is_truncated: false })
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether reading stopped at [`MAX_SECONDS`].
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }

    /// There is at least one.
    pub fn excerpts(&self) -> &[Excerpt] {
        &self.excerpts
    }
}

/// An item of the table, or a new one, with its sound.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// As the table spells it.
    pub id: String,
    /// One or more.
    pub clips: Vec<Clip>,
}

impl Track {
    pub(crate) fn excerpts(&self) -> impl Iterator<Item = &Excerpt> {
        self.clips.iter().flat_map(Clip::excerpts)
    }
}
