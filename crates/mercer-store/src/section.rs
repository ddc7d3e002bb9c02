use std::fmt::Display;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Reader, Writer};

/// The name and version of one part of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section<'a> {
    pub(crate) name: &'a str,
    pub(crate) version: u32,
    pub(crate) is_required: bool,
}

impl<'a> Section<'a> {
    /// A section that changes the answers: a reader that does not know it refuses the file.
    pub const fn required(name: &'a str, version: u32) -> Self {
        Self { name, version, is_required: true }
    }

    /// A section that only informs: a reader that does not know it passes over it.
    pub const fn optional(name: &'a str, version: u32) -> Self {
        Self { name, version, is_required: false }
    }

    /// Writes a file that has only this section, whole or not at all.
    pub fn save(self, path: impl AsRef<Path>, content: &impl Serialize) -> Result<(), Error> {
        Writer::new().add(self, content).save(path)
    }

    /// Reads such a file, and has `build` make the model. Whatever that refuses is malformed.
    pub fn load<T: DeserializeOwned, Model, Fault: Display>(
        self,
        path: impl AsRef<Path>,
        build: impl FnOnce(T) -> Result<Model, Fault>,
    ) -> Result<Model, Error> {
        let mut file = Reader::open(path)?;
        file.require_kind(self)?;
        let content = file.take(self)?;
        file.finish()?;
        build(content.ok_or_else(Error::missing_section)?).map_err(Error::malformed)
    }
}
