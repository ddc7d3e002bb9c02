//! The kinds of model. A new one is a file that defines a [`Kind`] and implements [`Model`], and
//! an entry in [`Kind::ALL`].

mod linear;
pub(crate) mod mlp;
pub(crate) mod perceptron;
pub(crate) mod svm;

use std::sync::Arc;

use mercer_monitor::Status;
use mercer_store::{Reader, Section};
use serde::de::DeserializeOwned;

use crate::job::Job;
use crate::model::Model;
use crate::tuning::{Contest, Standings};
use crate::{Error, KernelKind, Options, Task};

type Fitted = Result<(Arc<dyn Model>, Status), Error>;
type Tune = fn(&Contest<'_>) -> Result<Standings, Error>;
type Loaded = Result<Option<Arc<dyn Model>>, mercer_store::Error>;

/// A kind of model.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    /// Its name, which its section of a model file has too.
    pub name: &'static str,
    /// What it is, in a line.
    pub summary: &'static str,
    /// What it can learn.
    pub tasks: &'static [Task],
    /// The [`Options`] that it takes.
    pub options: &'static [&'static str],
    pub(crate) default_kernel: Option<KernelKind>,
    /// Refuses those of its options that do not go together, or with the task.
    pub(crate) check: fn(&Options, Task) -> Result<(), Error>,
    pub(crate) fit: fn(&Job<'_>) -> Fitted,
    /// Searches for its best settings, if it has any to choose.
    pub(crate) tune: Option<Tune>,
    /// Takes its section from a file, if the file has it.
    pub(crate) load: fn(&mut Reader) -> Loaded,
}

impl Kind {
    /// Every kind. The first is the default.
    pub const ALL: &'static [Self] = &[svm::KIND, linear::KIND, perceptron::KIND, mlp::KIND];

    /// The kind with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name == name)
    }
}

impl Default for Kind {
    fn default() -> Self {
        Self::ALL[0]
    }
}

fn load<M: Model + DeserializeOwned + 'static>(file: &mut Reader, section: Section<'_>) -> Loaded {
    Ok(file.take::<M>(section)?.map(|model| Arc::new(model) as _))
}
