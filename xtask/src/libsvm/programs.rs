//! Our programs and the originals, each found so that it cannot be taken for the other.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow};

use crate::python::Python;
use crate::workspace;

#[derive(Clone, Copy)]
pub(super) enum Side<'a> {
    Ours,
    /// The programs on `PATH`.
    Original,
    /// The library from PyPI, for one-class probabilities.
    Library(&'a Python),
}

static OURS: LazyLock<Result<PathBuf>> = LazyLock::new(|| {
    // In xtask's own profile and with xtask selected too, cargo reuses what xtask's build made.
    let profile = if cfg!(debug_assertions) { "--profile=dev" } else { "--release" };
    let selection = ["--package", "mercer-libsvm", "--package", "xtask", "--bin", "svm-*"];
    workspace::run(workspace::cargo().args(["build", profile, "--quiet"]).args(selection))?;
    Ok(env::current_exe()?.parent().context("xtask has no folder")?.to_owned())
});

static ORIGINALS: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    env::split_paths(&env::var_os("PATH")?).find(|folder| {
        let help = Command::new(folder.join("svm-train")).output();
        help.is_ok_and(|help| !String::from_utf8_lossy(&help.stdout).contains("Mercer"))
    })
});

impl Side<'_> {
    pub(super) fn command(self, program: &str) -> Result<Command> {
        let Self::Library(python) = self else {
            return Ok(Command::new(self.path(program)?));
        };
        let mut script = python.script("libsvm_programs.py", 1);
        script.arg(program);
        Ok(script)
    }

    pub(super) fn path(self, program: &str) -> Result<PathBuf> {
        let folder = match self {
            Self::Ours => OURS.as_ref().map_err(|error| anyhow!("{error:#}"))?,
            _ => ORIGINALS.as_ref().context("put LIBSVM on PATH: Debian's libsvm-tools has it")?,
        };
        Ok(folder.join(program))
    }
}
