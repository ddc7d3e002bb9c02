#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod error;
mod init;
mod layer;
mod layers;
pub mod loss;
mod mlp;
mod module;
mod parameter;
mod pass;
mod range;
pub mod table;
mod training;
pub mod weights;

pub use error::Error;
pub use init::Init;
pub use layer::Layer;
pub use layers::{
    AveragePool, BatchNorm, CeilMaxPool, Conv1d, Conv2d, ConvTranspose2d, Dense, Dropout,
    Embedding, Flatten, GlobalAveragePool, GlobalMaxPool, MaxPool, Recurrent, Sequential,
};
pub use mercer_autograd::{Error as TensorError, *};
pub use mercer_data::SplitConstraints;
pub use mercer_estimator::shared::*;
pub use mercer_linalg::Values;
pub use mercer_monitor::Monitor;
pub use mercer_optim::descent::{
    Adam, Decay, Error as DescentError, Rule, Schedule, Sgd, Solution,
};
pub use mlp::{
    Link, Mlp, MlpModel, MlpNetwork, MlpObjective, MlpReport, MlpSettings, OptimiserState, Solver,
};
pub use module::{Module, NoParameters, Parts, rebuild};
pub use parameter::Parameter;
pub use pass::Pass;
pub use range::{OutOfRange, require_within};
pub use training::{Epoch, Fit, Optimiser, Report, Trainer};

/// Compiles the training loop, [`Module`]'s methods, the MLP and the larger layers for `f32` here,
/// once, as `mercer-autograd` does its operations.
#[doc(hidden)]
#[inline(never)]
pub fn instances() -> Vec<*const ()> {
    let [scores, loss] = mlp::instances();
    vec![
        Trainer::run::<f32> as _,
        module::parameters_of::<f32> as _,
        module::weight_count::<f32> as _,
        module::freeze::<f32> as _,
        module::snapshot::<f32> as _,
        module::restore::<f32> as _,
        BatchNorm::<f32>::new as _,
        BatchNorm::<f32>::join as _,
        Recurrent::<f32>::new as _,
        Recurrent::<f32>::run as _,
        scores,
        loss,
    ]
}
