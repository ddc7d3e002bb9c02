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
        self.read(Reader::open(path)?, build)
    }

    /// The same, from a file that is open already.
    pub fn read<T: DeserializeOwned, Model, Fault: Display>(
        self,
        mut file: Reader,
        build: impl FnOnce(T) -> Result<Model, Fault>,
    ) -> Result<Model, Error> {
        file.require_kind(self)?;
        let content = file.take(self)?;
        file.finish()?;
        build(content.ok_or_else(Error::missing_section)?).map_err(Error::malformed)
    }
}

/// The methods `save`, `load` and `from_sections`, for a model whose file is this one [`Section`].
/// The model has `fn saved(&self) -> impl Serialize` and `fn restored(content) -> Result<Self, _>`.
#[macro_export]
macro_rules! section_methods {
    ($section:expr) => {
        /// Writes the model to a checksummed file, whole or not at all.
        pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), $crate::Error> {
            $section.save(path, &self.saved())
        }

        /// Reads what `save` wrote.
        pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, $crate::Error> {
            $section.load(path, Self::restored)
        }

        /// The same, from a file that is open already.
        pub fn from_sections(file: $crate::Reader) -> Result<Self, $crate::Error> {
            $section.read(file, Self::restored)
        }
    };
}
