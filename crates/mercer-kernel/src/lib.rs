#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod choice;
mod combinations;
mod combined;
mod condition;
mod distances;
mod duplicates;
mod embedding;
mod error;
mod evaluator;
mod expansion;
mod expansions;
mod feature_map;
mod fused;
mod grid;
mod kernel;
mod looked_up;
mod matrix;
mod once;
mod origin;
mod plan;
mod precomputed;
mod rounding;
mod runs;
mod standard;
mod stored;
mod table;
mod triangle;

pub use combinations::Combinations;
pub use combined::{Product, Scaled, Sum};
pub use condition::{MAX_SAMPLE, Witness, check_mercer};
pub use distances::Distances;
pub use error::Error;
pub use evaluator::Evaluator;
pub use expansion::{Batch, Expansion};
pub use expansions::Expansions;
pub use feature_map::PolynomialMap;
pub use kernel::{Kernel, PositiveSemidefinite};
pub use matrix::KernelMatrix;
pub use mercer_linalg::{IntoMatrix, Matrix, MatrixView, Row, ShapeError};
pub use once::once;
pub use origin::translated;
pub use standard::{
    Laplace, Linear, Matern, Polynomial, Precomputed, Rbf, Sigmoid, StandardKernel,
};
pub use table::Table;

/// Compiles the evaluation of expansions here, once, as `mercer-linalg` does its micro-kernels.
#[doc(hidden)]
#[inline(never)]
pub fn instances() -> Vec<*const ()> {
    use plan::Plan;
    type Standard = Expansions<StandardKernel>;
    vec![
        Plan::<f32>::new as _,
        Plan::<f64>::new as _,
        Plan::<f32>::with as _,
        Plan::<f64>::with as _,
        Plan::<f32>::evaluate as _,
        Plan::<f64>::evaluate as _,
        Standard::over_rows as _,
        Standard::plain_value as _,
        Standard::plain_values as _,
        Standard::values_of as _,
        Expansions::<Precomputed>::plain_value as _,
    ]
}
