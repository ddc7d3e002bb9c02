#![doc = include_str!("../README.md")]

mod aligned;
#[cfg(all(test, feature = "network", feature = "panel"))]
mod bounds;
pub mod cholesky;
mod convert;
mod element;
#[doc(hidden)]
pub mod long_vec;
mod matrix;
#[cfg(feature = "network")]
pub mod network;
#[cfg(feature = "panel")]
mod panel;
mod quantile;
mod row;
pub mod simd;
pub mod skinny;
pub mod sort;
pub mod threads;
mod view;

pub use aligned::Aligned;
pub use convert::{AsVector, CowMatrix, IntoMatrix};
pub use element::{Element, Values};
pub use matrix::{Matrix, Pattern};
#[cfg(feature = "panel")]
pub use panel::{Curve, Formula, Panel, Points, Product, add_combinations};
pub use quantile::Quantile;
pub use row::Row;
pub use simd::{InstructionSet, Real};
pub use view::{MatrixView, ShapeError};

/// Compiles the micro-kernels here, once. A generic function is compiled again in each crate that
/// uses it, unless it is `#[inline(never)]` and a dependency has the same instance.
#[doc(hidden)]
#[inline(never)]
pub fn instances() -> Vec<[*const (); 2]> {
    use skinny::Rows;
    vec![
        [Rows::<f32>::multiply as _, Rows::<f64>::multiply as _],
        [Rows::<f32>::add_to as _, Rows::<f64>::add_to as _],
        #[cfg(feature = "network")]
        [network::Block::<f32>::run as _, network::Block::<f64>::run as _],
        #[cfg(feature = "panel")]
        [Panel::<f32>::sweep as _, Panel::<f64>::sweep as _],
    ]
}
