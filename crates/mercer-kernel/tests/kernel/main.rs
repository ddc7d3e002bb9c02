//! The kernels, through the public interface.

mod matrix;
mod tools;
