#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod error;
mod init;
mod layer;
mod layers;
pub mod loss;
mod module;
mod parameter;
mod range;
mod training;
pub mod weights;

pub use error::Error;
pub use init::Init;
pub use layer::{Layer, Pass};
pub use layers::{
    AveragePool, BatchNorm, CeilMaxPool, Conv1d, Conv2d, ConvTranspose2d, Dense, Dropout,
    Embedding, Flatten, GlobalAveragePool, GlobalMaxPool, MaxPool, Recurrent, Sequential,
};
pub use mercer_autograd::{Activation, Cell, Float, Tensor, Window, on_threads, release_buffers};
pub use mercer_monitor::{Limits, Observer, Oversight, Progress, Status};
pub use mercer_optim::descent::{Adam, Decay, Rule, Schedule, Sgd};
pub use module::{Module, Parts, rebuild};
pub use parameter::Parameter;
pub use range::{OutOfRange, require_within};
pub use training::{Epoch, Fit, Optimiser, Report, Trainer};
