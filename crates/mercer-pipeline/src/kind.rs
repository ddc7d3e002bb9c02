//! What a pipeline needs in order to train, tune and load one kind of model.

use std::sync::Arc;
use std::time::Duration;

use mercer_monitor::Status;
use mercer_store::{Reader, Section};
use serde::de::DeserializeOwned;

use crate::model::Model;
use crate::problem::Problem;
use crate::search::Search;
use crate::{Error, KernelKind, KindInfo, Options, Task, Tuning};

pub(crate) type Fitted = Result<(Arc<dyn Model>, Status), Error>;
pub(crate) type Loaded = Result<Option<Arc<dyn Model>>, mercer_store::Error>;
type Tune = fn(&Search<'_>) -> Result<Tuning, Error>;

/// A kind of model.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    /// What its models tell of themselves.
    pub info: KindInfo,
    /// What it is for, in a line.
    pub help: &'static str,
    /// What it can learn.
    pub tasks: &'static [Task],
    /// The [`Options`] that it takes.
    pub options: &'static [&'static str],
    /// Whether it fits its own ranks, calendar parts, IDF and scaling, and so takes plain features.
    pub(crate) encodes_columns: bool,
    pub(crate) default_kernel: Option<KernelKind>,
    /// Refuses those of its options that do not go together, or with the task.
    pub(crate) check: fn(&Options, Task) -> Result<(), Error>,
    pub(crate) fit: fn(&Problem<'_>) -> Fitted,
    /// About how long that takes, if it can tell.
    pub(crate) forecast: fn(&Problem<'_>) -> Option<Duration>,
    /// Searches for its best hyperparameters, if it has any to choose.
    pub(crate) tune: Option<Tune>,
    /// Takes its section from a file, if the file has it.
    pub(crate) load: fn(&mut Reader) -> Loaded,
}

pub(crate) fn load<M: Model + DeserializeOwned + 'static>(
    file: &mut Reader,
    section: Section<'_>,
) -> Loaded {
    Ok(file.take::<M>(section)?.map(|model| Arc::new(model) as _))
}
