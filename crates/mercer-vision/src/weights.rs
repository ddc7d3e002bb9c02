//! A network's weights, as a model file holds them. It holds them all, so a saved model needs no download.

use mercer_nn::{Init, Module, Tensor, rebuild};
use serde::{Deserialize, Serialize};

use crate::Error;

/// Every parameter, with its name. It shares the network's memory.
#[derive(Serialize, Deserialize)]
pub(crate) struct Weights {
    names: Vec<String>,
    tensors: Vec<Tensor>,
}

impl Weights {
    pub(crate) fn of(network: &dyn Module) -> Self {
        Self { names: names(network), tensors: network.snapshot() }
    }

    /// The network that `build` makes, with these weights.
    pub(crate) fn rebuild<M: Module>(
        &self,
        build: impl FnOnce(&mut Init) -> Result<M, Error>,
    ) -> Result<M, Error> {
        let network = Some(rebuild(&self.tensors, build)?).filter(|it| names(it) == self.names);
        network.ok_or_else(|| Error::Data("the weights are another network's".into()))
    }
}

fn names(network: &dyn Module) -> Vec<String> {
    network.parameters().into_iter().map(|(name, _)| name).collect()
}
