//! The tuned arithmetic of neural networks. One micro-kernel does every product and convolution,
//! since its left factor is read through strides and is never copied.
//!
//! Sizes that do not fit together panic here, as a slice does; `mercer-autograd` checks them first.

mod activation;
mod buffer;
mod convolution;
mod float;
mod grid;
mod product;

pub use activation::Activation;
pub use buffer::{Buffer, release_buffers};
pub use convolution::{Convolution, Filters, Window};
pub use float::Float;
pub use grid::{Axis, Grid};
pub use product::{Packed, Product, Right, Start};
