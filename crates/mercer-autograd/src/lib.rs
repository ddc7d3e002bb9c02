#![doc = include_str!("../README.md")]
//!
//! Each file in `operations/` has an [`Operation`]'s `forward` beside its `backward`. Yours is
//! added in the same way, through [`Tensor::apply`].
#![forbid(unsafe_code)]

mod check;
mod error;
mod gradient;
mod graph;
mod loops;
mod node;
mod operation;
mod operations;
mod strides;
mod tensor;

pub use check::gradient_error;
pub use error::{Error, MAX_VALUES};
pub use gradient::{Gradient, Gradients};
pub use mercer_linalg::network::{Activation, Float, Window, release_buffers};
pub use mercer_linalg::threads::on_threads;
pub use operation::{Backward, Operation};
pub use operations::{Cell, Moments, Norm, Recurrence};
pub use tensor::Tensor;
