//! Mercer's errors as Python's.

use std::fmt::Display;

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

/// Every error of the libraries is a fault in the data or the settings.
pub(crate) fn invalid(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub(crate) fn of_pipeline(error: impl Into<mercer_pipeline::Error>) -> PyErr {
    let error = error.into();
    match error.row() {
        Some(row) => invalid(format_args!("row {row}: {error}")),
        None => invalid(error),
    }
}

pub(crate) fn of_file(error: mercer_store::Error) -> PyErr {
    match error {
        mercer_store::Error::Io(error) => error.into(),
        other => invalid(other),
    }
}
