//! The tuned arithmetic of neural networks. One GEMM micro-kernel does every product and convolution,
//! since its left-hand side is read through strides and is never copied.
//!
//! Sizes that do not fit together panic here, as a slice does; `mercer-autograd` checks them first.

mod activation;
mod buffer;
mod convolution;
mod float;
mod gemm;
mod strided;

pub use activation::Activation;
pub use buffer::{Buffer, release_buffers};
pub use convolution::{Convolution, PackedWeights, Window};
pub use float::Float;
pub(crate) use gemm::Block;
pub use gemm::{Gemm, Packed, Rhs, Start};
pub use strided::{Axis, StridedView};
