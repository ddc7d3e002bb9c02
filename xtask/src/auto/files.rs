//! A table's two files as plain CSV, so that no time is that of decompression.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::sets::Set;
use crate::data::Data;

pub(super) const TARGET: &str = "outcome";

pub(super) struct Files(TempDir);

impl Files {
    /// `text` gives the content of the parts `train` and `test`.
    pub(super) fn new(mut text: impl FnMut(&str) -> Result<String>) -> Result<Self> {
        let files = Self(TempDir::new()?);
        for part in ["train", "test"] {
            fs::write(files.csv(part), text(part)?)?;
        }
        Ok(files)
    }

    pub(super) fn of(set: &Set, data: &Data) -> Result<Self> {
        Self::new(|part| Ok(mercer_io::read_text(data.suite_file(set.file_name(), part)?)?))
    }

    pub(super) fn csv(&self, part: &str) -> PathBuf {
        self.0.path().join(format!("{part}.csv"))
    }

    pub(super) fn model(&self) -> PathBuf {
        self.0.path().join("model.mercer")
    }

    /// The target of each test row.
    pub(super) fn truth(&self) -> Result<Vec<String>> {
        let mut reader = csv::Reader::from_path(self.csv("test"))?;
        let column = reader.headers()?.iter().position(|name| name == TARGET);
        let column = column.with_context(|| format!("no column is called {TARGET}"))?;
        reader.records().map(|record| Ok(record?[column].to_owned())).collect()
    }
}
