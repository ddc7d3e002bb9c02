//! The file of a library's model: the name of its type, and then the model.
//!
//! A payload does not describe itself, so without the name `i64` labels could be read as `f64`, or
//! a sum of kernels as their product.

use std::any::type_name;
use std::path::Path;

use mercer_store::{Error, Reader, Section, Writer};
use serde::Serialize;
use serde::de::DeserializeOwned;

const TYPE: Section = Section::required("type", 1);
const MODEL: Section = Section::required("model", 1);

/// Writes `model` to a checksummed file, whole or not at all.
pub fn save<M: Serialize>(model: &M, path: impl AsRef<Path>) -> Result<(), Error> {
    let name = short_name(type_name::<M>());
    Writer::new().add(TYPE, &name).add(MODEL, model).save(path)
}

/// Reads what [`save`] wrote of the same type.
pub fn load<M: DeserializeOwned>(path: impl AsRef<Path>) -> Result<M, Error> {
    let mut file = Reader::open(path)?;
    file.require_kind(TYPE)?;
    let wanted = short_name(type_name::<M>());
    let model = match file.take::<String>(TYPE)? {
        Some(found) if found != wanted => return Err(Error::OtherType { found, wanted }),
        _ => file.take(MODEL)?,
    };
    file.finish()?;
    model.ok_or_else(Error::missing_section)
}

/// A type as a user writes it, with nothing that a compiler's version or a module's move could
/// change. Borrowed values are saved as the owned ones are.
fn short_name(name: &str) -> String {
    let name = name.replace([' ', '&'], "").replace("'_,", "").replace("<'_>", "");
    let shorten = |piece: &'_ str| {
        let last = piece.rsplit("::").next().unwrap_or(piece);
        let word = last.trim_end_matches(|c: char| !c.is_alphanumeric());
        if word == "str" { last.replace("str", "String") } else { last.to_owned() }
    };
    let is_punctuation = |c: char| !c.is_alphanumeric() && !"_:".contains(c);
    name.split_inclusive(is_punctuation).map(shorten).collect::<String>().replace(',', ", ")
}

/// The methods `save` and `load`, for a model that is a serde type.
#[macro_export]
macro_rules! file_methods {
    () => {
        /// Writes the model to a checksummed file, whole or not at all.
        pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), $crate::FileError>
        where
            Self: $crate::serde::Serialize,
        {
            $crate::file::save(self, path)
        }

        /// Reads a model of this type. Labels that were saved as `&str` are read as `String`.
        /// If the file holds another type, the error names it.
        pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, $crate::FileError>
        where
            Self: $crate::serde::de::DeserializeOwned,
        {
            $crate::file::load(path)
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_no_paths_and_no_borrows() {
        let name = short_name(type_name::<Result<Vec<&str>, (std::time::Duration, [u8; 2])>>());
        assert_eq!(name, "Result<Vec<String>, (Duration, [u8;2])>");
        assert_eq!(short_name("a::Model<'_, b::structure>"), "Model<structure>");
    }
}
