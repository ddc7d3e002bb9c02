//! All that a run needs to go on. Every random choice comes from the seed and the step's number, so
//! no generator is saved.

use std::path::Path;

use mercer_store::{Reader, Section, Writer};
use serde::{Deserialize, Serialize};

use super::{Epoch, Optimiser};
use crate::{Error, Float, Module, Rule, Schedule, Tensor};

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

/// The saved weights' loss on a sample of the rows, by which other data is told.
const SAMPLE_LOSS: Section = Section::optional("sample-loss", 1);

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
    pub(super) fn save(&self, weights: &[Tensor<T>], loss: f64, path: &Path) -> Result<(), Error> {
        let both = (self, weights);
        let saved = Writer::new().add(section::<T>(), &both).add(SAMPLE_LOSS, &loss).save(path);
        saved.map_err(|error| Error::in_file(path, error))
    }

    /// Takes the state and the weights of a run with the same settings, and returns its sample loss.
    pub(super) fn resume(
        &mut self,
        network: &dyn Module<T>,
        path: &Path,
    ) -> Result<Option<f64>, Error> {
        let read = |mut file: Reader| Ok((file.take(section::<T>())?, file.take(SAMPLE_LOSS)?));
        let (saved, loss) =
            Reader::open(path).and_then(read).map_err(|it| Error::in_file(path, it))?;
        let Some::<(Self, Vec<_>)>((state, weights)) = saved else {
            let cause = "it is not a checkpoint of a network in this precision";
            return Err(Error::in_file(path, cause));
        };
        if state.settings != self.settings {
            return Err(from_other("settings or rows", path));
        }
        network.restore(&weights).map_err(|error| Error::in_file(path, error))?;
        *self = state;
        Ok(loss)
    }
}

pub(super) fn from_other(what: &str, path: &Path) -> Error {
    Error::in_file(path, format!("it is from a run with other {what}; remove it to start again"))
}
