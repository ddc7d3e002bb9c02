//! The solvers, judged by closed forms, optimality conditions and PyTorch.

mod descent;
mod descent_properties;
mod random;
mod smo;
mod steps;
