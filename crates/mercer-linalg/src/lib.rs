#![doc = include_str!("../README.md")]

mod aligned;
#[cfg(test)]
mod bounds;
pub mod cholesky;
mod convert;
mod formula;
mod matrix;
pub mod network;
mod panel;
mod points;
mod quantile;
mod row;
pub mod simd;
pub mod threads;
mod view;

pub use aligned::Aligned;
pub use convert::{AsVector, CowMatrix, IntoMatrix};
pub use formula::{Curve, Formula, Product};
pub use matrix::{Matrix, Pattern, Values};
pub use panel::{Panel, add_combinations};
pub use points::Points;
pub use quantile::Quantile;
pub use row::Row;
pub use simd::{InstructionSet, Real};
pub use view::{Element, MatrixView, ShapeError};
