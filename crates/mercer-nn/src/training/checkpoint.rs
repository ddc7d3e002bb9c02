//! All that a run needs to go on. Every random choice comes from the seed and the step's number, so
//! no generator is saved.

use std::path::Path;

use mercer_store::{Reader, Section, Writer};
use serde::{Deserialize, Serialize};

use super::{Epoch, Optimiser};
use crate::{Error, Float, Rule, Schedule, Tensor};

/// The settings that decide each step, and so must be the same when a run is resumed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Settings {
    pub(super) rule: Rule,
    pub(super) schedule: Schedule,
    pub(super) is_annealed: bool,
    pub(super) batch_size: usize,
    pub(super) validation: Validation,
    pub(super) patience: Option<usize>,
    pub(super) clip: Option<f64>,
    pub(super) seed: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Validation {
    Share(f64),
    Rows(Vec<usize>),
}

/// Its precision is part of a section's type, and so of its name.
fn section<T>() -> Section<'static> {
    Section::required(if size_of::<T>() == 4 { "checkpoint-f32" } else { "checkpoint-f64" }, 1)
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct State<T: Float> {
    /// With the schedule as it is followed, and the number of rows.
    pub(super) settings: (Settings, usize),
    pub(super) optimiser: Optimiser<T>,
    pub(super) steps: u64,
    /// The summed loss of this epoch's rows so far.
    pub(super) loss_sum: f64,
    pub(super) epochs: Vec<Epoch>,
    /// The first of them with the least loss.
    pub(super) best: usize,
    /// The weights to fall back on, and the epoch that they ended.
    pub(super) kept: (Vec<Tensor<T>>, Option<usize>),
}

impl<T: Float> State<T> {
    pub(super) fn save(&self, weights: &[Tensor<T>], path: &Path) -> Result<(), Error> {
        let both = (self, weights);
        Writer::new()
            .add(section::<T>(), &both)
            .save(path)
            .map_err(|error| Error::in_file(path, error))
    }

    /// The saved state and weights of a run with the same settings as this.
    pub(super) fn resumed(&self, path: &Path) -> Result<(Self, Vec<Tensor<T>>), Error> {
        let saved =
            Reader::open(path).and_then(|mut file| file.take::<(Self, Vec<_>)>(section::<T>()));
        match saved.map_err(|error| Error::in_file(path, error))? {
            Some(saved) if saved.0.settings == self.settings => Ok(saved),
            Some(_) => Err(Error::in_file(
                path,
                "it is from a run with other settings or rows; remove it to start again",
            )),
            None => {
                Err(Error::in_file(path, "it is not a checkpoint of a network in this precision"))
            }
        }
    }
}
