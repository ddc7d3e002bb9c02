//! Convex optimisation. It knows nothing of labels or models.
//!
//! | module | problem |
//! | --- | --- |
//! | [`descent`] | A smooth function, freely or within a simple set |
//! | `qp` | Sparse or dense quadratic and linear programs |
//! | `convex` | Smooth convex programs, with their Lagrangian duals |
//! | [`smo`] | A quadratic with a box and a fixed sum, as in an SVM |
//!
//! `qp` and `convex` need the feature `interior-point`, which is on by default.
//!
//! ```
//! use mercer_optim::smo::{Entries, Problem, Smo, Variable};
//!
//! // Minimise β₀² + β₁² − 2β₀ + 2β₁ with both in [−5, 5] and β₀ + β₁ = 0.
//! let matrix = Entries::new(2, |i, j| [[2.0, 0.0], [0.0, 2.0]][i][j]);
//! let variable = |point, linear| Variable { point, linear, lower: -5.0, upper: 5.0, start: 0.0 };
//! let problem = Problem::new(&matrix, vec![variable(0, -2.0), variable(1, 2.0)]);
//! let solution = Smo::default().solve(problem, &Default::default())?;
//! assert!(solution.status.is_success());
//! assert_eq!(solution.beta, [1.0, -1.0]);
//! # Ok::<(), mercer_optim::smo::Error>(())
//! ```
#![forbid(unsafe_code)]

#[cfg(feature = "interior-point")]
pub mod convex;
pub mod descent;
#[cfg(feature = "interior-point")]
pub mod qp;
pub mod smo;

pub use mercer_monitor::{Limits, Monitor, Observer, Progress, Status};
