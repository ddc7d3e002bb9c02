use std::path::{Path, PathBuf};

use crate::{Error, Excerpt, read_samples};

/// What is heard of one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    path: PathBuf,
    excerpts: Vec<Excerpt>,
}

impl Clip {
    /// Decodes a file. It is an error if it is silent, too short or damaged.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(&path, &read_samples(&path)?)
    }

    /// From one channel of samples at [`RATE`](crate::RATE). The path only names it.
    pub fn new(path: impl AsRef<Path>, samples: &[f32]) -> Result<Self, Error> {
        let path = path.as_ref();
        let excerpts = Excerpt::all_of(samples).map_err(|fault| Error::in_file(path, fault))?;
        Ok(Self { path: path.into(), excerpts })
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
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
