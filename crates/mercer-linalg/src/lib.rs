//! Matrix views and the SIMD micro-kernels that work on them.
//!
//! A [`MatrixView`] borrows the user's data. [`Points`] is a copy laid out for arithmetic, and a
//! [`Panel`] lays a few of those across the vector lanes, so that others can stream past them.
//!
//! ```
//! use mercer_linalg::{Curve, Formula, Panel, Points, Product};
//!
//! let points = Points::<f32>::dense(2, vec![0.0, 0.0, 1.0, 1.0], vec![0.0; 2]);
//! // 2^(−‖x − z‖²) for every x and z.
//! let formula = Formula { product: Product::SquaredDistance, slope: -1.0, curve: Curve::Exp2 };
//! let mut values = [0.0; 4];
//! Panel::pack(formula, &points, &[0, 1]).fill(&points, &[0, 1], &mut values, 2);
//! assert_eq!(values, [1.0, 0.25, 0.25, 1.0]);
//! ```

mod aligned;
#[cfg(feature = "faer")]
mod faer_view;
mod formula;
mod matrix;
pub mod network;
mod panel;
mod points;
mod row;
pub mod simd;
pub mod threads;
mod view;

pub use aligned::Aligned;
pub use formula::{Curve, Formula, Product};
pub use matrix::{Matrix, Pattern, Values};
pub use panel::{Panel, add_combinations};
pub use points::Points;
pub use row::Row;
pub use simd::{InstructionSet, Real};
pub use view::{Element, MatrixView, ShapeError};
