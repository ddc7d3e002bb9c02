//! A vision model as one section of a Mercer model file. The section holds every weight, so a saved
//! model needs no download.

use std::collections::HashMap;
use std::path::Path;

use mercer_nn::{Module, Tensor};
use mercer_store::{Reader, Section, Writer};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

/// Every parameter of a network, by name. It shares the network's memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    names: Vec<String>,
    tensors: Vec<Tensor>,
}

impl Weights {
    /// As they are now.
    pub fn of(network: &dyn Module) -> Self {
        let names = network.parameters().into_iter().map(|(name, _)| name).collect();
        Self { names, tensors: network.snapshot() }
    }

    /// Gives them to a network of the same design, or changes nothing.
    pub fn put_into(&self, network: &dyn Module) -> Result<(), Error> {
        let saved: HashMap<_, _> = self.names.iter().zip(&self.tensors).collect();
        let wanted =
            network.parameters().into_iter().map(|(name, _)| saved.get(&name).copied().cloned());
        let tensors = wanted.collect::<Option<Vec<_>>>().filter(|all| all.len() == saved.len());
        let tensors =
            tensors.ok_or_else(|| Error::Data("the weights are another network's".into()))?;
        if !tensors.iter().flat_map(Tensor::values).all(|value| value.is_finite()) {
            return Err(Error::Data("a weight is NaN or infinite".into()));
        }
        Ok(network.restore(&tensors)?)
    }
}

/// Writes a file whose one section, at version 1, is named `kind`.
pub fn save(path: &Path, kind: &str, content: &impl Serialize) -> Result<(), Error> {
    let saved = Writer::new().add(Section::required(kind, 1), content).save(path);
    saved.map_err(|error| Error::in_file(path, format!("cannot write it: {error}")))
}

/// Reads such a file, and has `build` make the model. Whatever that refuses is malformed.
pub fn load<T: DeserializeOwned, M>(
    path: &Path,
    kind: &str,
    build: impl FnOnce(T) -> Result<M, Error>,
) -> Result<M, Error> {
    use mercer_store::Error::Malformed;
    let read = || {
        let mut file = Reader::open(path)?;
        let content = file.take(Section::required(kind, 1))?;
        file.finish()?;
        build(content.ok_or(Malformed("a section is missing".into()))?)
            .map_err(|why| Malformed(why.to_string()))
    };
    read().map_err(|cause| Error::Model { path: path.into(), cause })
}
