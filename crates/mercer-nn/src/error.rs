use std::path::PathBuf;

use mercer_data::input::InputError;

/// Why a network cannot be built, run, trained, saved or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Tensor(#[from] mercer_autograd::Error),
    #[error("layer {layer}: {cause}")]
    InLayer { layer: String, cause: Box<Error> },
    #[error("{0}")]
    Setting(&'static str),
    #[error(transparent)]
    Rule(#[from] mercer_optim::descent::Error),
    #[error("a gradient is NaN or infinite")]
    NotFinite,
    #[error("the weights do not fit the network: {}", .0.join("; "))]
    Mismatch(Vec<String>),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("the values of row {row} are too large for the network")]
    Overflow { row: usize },
    #[error("training this network needs {} MiB, which is past the memory limit", bytes >> 20)]
    LargeNetwork { bytes: usize },
    #[error("a model gives one prediction for each row, and this network makes several")]
    ManyOutputs,
    #[error("the labels are not those that the model was trained on")]
    OtherClasses,
}

impl Error {
    /// Says that it happened in the part of a network that has this name.
    pub fn within(self, name: &str) -> Self {
        match self {
            Self::InLayer { layer, cause } => {
                Self::InLayer { layer: format!("{name}.{layer}"), cause }
            }
            cause => Self::InLayer { layer: name.into(), cause: Box::new(cause) },
        }
    }

    pub(crate) fn in_file(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}

pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting(otherwise)) }
}
