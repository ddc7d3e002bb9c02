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
pub use mercer_linalg::threads::{on_threads, par_map, try_par_map};
pub use operation::{Backward, Operation};
pub use operations::{Cell, Moments, Norm, Recurrence};
pub use tensor::Tensor;

/// Compiles the operations for `f32` here, once. A generic function is compiled again in each crate
/// that uses it, unless it is `#[inline(never)]` and a dependency has the same instance.
#[doc(hidden)]
#[inline(never)]
pub fn instances() -> Vec<*const ()> {
    macro_rules! methods {
        ($($name:ident)*) => { vec![$(Tensor::<f32>::$name as _),*] };
    }
    methods! {
        add sub mul div batch_norm convolve convolve_transposed dense activate scale exp square
        select slice concat reshape permute cross_entropy logistic_loss matmul max_pool
        max_pool_ceil average_pool recur sum max sum_all softmax log_softmax resize_bilinear
        backward
    }
}
