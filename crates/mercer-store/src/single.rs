//! Files of one section.

use std::fmt::Display;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Reader, Section, Writer};

impl Section<'_> {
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
