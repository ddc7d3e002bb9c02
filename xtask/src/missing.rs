//! A peer or a file that this machine lacks. It fails a check, and skips a row of a benchmark.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};

/// What is missing, and how to get it.
#[derive(Debug)]
pub(crate) struct Missing(pub(crate) String);

impl fmt::Display for Missing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Missing {}

/// `path`, which is in the data folder.
pub(crate) fn existing(path: PathBuf) -> Result<PathBuf> {
    ensure!(path.exists(), Missing(format!("there is no {}; see MERCER_DATA", path.display())));
    Ok(path)
}
