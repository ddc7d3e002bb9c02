//! The operations, each with the method of [`Tensor`](crate::Tensor) that applies it.

mod arithmetic;
mod batch_norm;
mod convolution;
mod dense;
mod elementwise;
mod indexing;
mod layout;
mod losses;
mod matmul;
mod operators;
mod pooling;
mod recurrence;
mod reduction;
mod softmax;
mod upsampling;

pub use batch_norm::{Moments, Norm};
pub use recurrence::{Cell, Recurrence};
