//! A scratch folder in which both sides run on the same files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::programs::Side;

pub(crate) struct Folder(TempDir);

pub(crate) struct Outcome {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Folder {
    pub(crate) fn with(files: &[(&str, &str)]) -> Result<Self> {
        let folder = Self(TempDir::new()?);
        files.iter().try_for_each(|(name, text)| fs::write(folder.path().join(name), text))?;
        Ok(folder)
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn read(&self, name: &str) -> Result<String> {
        fs::read_to_string(self.path().join(name)).with_context(|| format!("reading {name}"))
    }

    /// Runs a command line that starts with the program's name.
    pub(crate) fn run(&self, side: Side<'_>, line: &str) -> Result<Outcome> {
        let mut words = line.split_whitespace();
        let mut command = side.command(words.next().context("no program is named")?)?;
        // On small problems OpenMP only adds waiting.
        let output =
            command.args(words).current_dir(self.path()).env("OMP_NUM_THREADS", "1").output()?;
        let (stdout, stderr) =
            (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
        Ok(Outcome { code: output.status.code(), stdout, stderr })
    }

    /// The same for one that must succeed. Returns its standard output.
    pub(crate) fn ok(&self, side: Side<'_>, line: &str) -> Result<String> {
        let outcome = self.run(side, line)?;
        ensure!(outcome.code == Some(0), "`{line}` failed: {}", outcome.stderr);
        Ok(outcome.stdout)
    }
}
