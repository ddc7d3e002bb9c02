//! The solvers, judged by closed forms, optimality conditions and PyTorch.

#[cfg(feature = "interior-point")]
mod convex;
#[cfg(feature = "interior-point")]
mod convex_properties;
mod descent;
mod descent_properties;
#[cfg(feature = "interior-point")]
mod qp;
mod random;
mod smo;
mod steps;
