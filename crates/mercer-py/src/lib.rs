//! `mercer._mercer`: the native half of the Python package. It only passes arrays and settings
//! along. `python/mercer/_mercer.pyi` describes it, and the other files there give it
//! scikit-learn's shape.
#![forbid(unsafe_code)]

mod arrays;
mod error;
mod fit;
mod model;
mod network;
mod output;
mod pool;
mod qp;
mod raw;
mod settings;
mod table;

#[pyo3::pymodule]
mod _mercer {
    #[pymodule_export]
    use crate::fit::{class_numbers, fit, fit_raw, search};
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::network::{Network, OptimiserState};
    #[pymodule_export]
    use crate::pool::Pool;
    #[pymodule_export]
    use crate::qp::solve_qp;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
