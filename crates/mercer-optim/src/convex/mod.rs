//! Smooth convex programs, and their Lagrangian duals:
//!
//! ```text
//! minimise    f(x)
//! subject to  gᵢ(x) ≤ 0,   hⱼ(x) = 0,   lower ≤ x ≤ upper
//!
//! L(x, λ, ν) = f(x) + Σ λᵢgᵢ(x) + Σ νⱼhⱼ(x)        q(λ, ν) = the least L within the bounds
//! ```
//!
//! f and each gᵢ are convex, and each hⱼ is affine. For any λ ≥ 0, q is at most the optimum, so a
//! feasible x is within f(x) − q(λ, ν) of it. See Boyd and Vandenberghe, *Convex Optimization* (2004),
//! chapters 5 and 11.
//!
//! ```
//! use mercer_optim::convex::{Affine, Program};
//!
//! // The leftmost point of the unit disc.
//! let disc = |x: &[f64], gradient: &mut [f64]| {
//!     gradient.copy_from_slice(&[2.0 * x[0], 2.0 * x[1]]);
//!     x[0] * x[0] + x[1] * x[1] - 1.0
//! };
//! let program = Program::minimise(2, Affine::new([1.0, 0.0], 0.0)).inequality(disc);
//! let solution = program.solve(&[3.0, 3.0], &Default::default())?;
//! assert!(solution.status.is_success() && (solution.x[0] + 1.0).abs() < 1e-8);
//! assert!((solution.multipliers.inequalities[0] - 0.5).abs() < 1e-8);
//! # Ok::<(), mercer_optim::convex::Error>(())
//! ```

mod bounds;
mod certificate;
mod curvature;
mod dual;
mod feasibility;
mod function;
mod gap;
mod hessian;
mod merit;
mod newton;
mod path;
mod problem;
mod program;
mod ray;
mod run;
mod solution;
mod solve;
mod terms;

pub use self::dual::Dual;
pub use self::function::{Affine, Function, WithHessian};
pub use self::program::{Error, Program};
pub use self::solution::{Fault, Multipliers, Residuals, Role, Solution};
