//! A vision model as one section of a Mercer model file. The section holds every weight, so a saved
//! model needs no download.

use std::collections::HashMap;
use std::path::Path;

use mercer_nn::{Module, Tensor};
use mercer_store::{Reader, Section, Writer};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The names of the sections, each of which is also the subcommand that opens it.
pub const KINDS: [&str; 3] = ["image", "scene", "caption"];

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

/// Writes a file whose one section, at version 1, is named for one of the [`KINDS`].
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
    use mercer_store::Error::{LaterSection, Malformed};
    let in_file = |error| Error::in_file(path, error);
    let mut file = Reader::open(path).map_err(in_file)?;
    let content = file.take(Section::required(kind, 1)).map_err(in_file)?;
    match (content, file.finish()) {
        (Some(content), Ok(())) => {
            build(content).map_err(|why| in_file(Malformed(why.to_string())))
        }
        (None, Err(LaterSection { name, .. })) if name != kind => {
            let other = advice(&name).map(|advice| format!("; {advice}")).unwrap_or_default();
            Err(Error::in_file(path, format!("it is not a model of `mercer {kind}`{other}")))
        }
        (_, Err(error)) => Err(in_file(error)),
        (None, Ok(())) => Err(in_file(Malformed("a section is missing".into()))),
    }
}

/// Says which command opens a file that has this section, if it is the one section of its model.
pub fn advice(section: &str) -> Option<String> {
    let verb = match section {
        "text" => "sample",
        "recommend" => "for",
        "sound" => return Some("open it with `mercer recommend sound for`".into()),
        _ if KINDS.contains(&section) => "predict",
        _ => return None,
    };
    Some(format!("open it with `mercer {section} {verb}`"))
}
