//! Our programs and the originals, each found so that it cannot be taken for the other.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use anyhow::Result;

use crate::missing::Missing;
use crate::python::Python;
use crate::workspace;

#[derive(Clone, Copy)]
pub(crate) enum Side<'a> {
    Ours,
    /// The programs on `PATH`.
    Original,
    /// The library from PyPI, for what those are too old to do.
    Library(&'a Python),
}

static LIBSVM: LazyLock<Option<PathBuf>> = LazyLock::new(|| original_folder("svm-train"));
static LIBLINEAR: LazyLock<Option<PathBuf>> = LazyLock::new(|| original_folder("liblinear-train"));

fn original_folder(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).find(|folder| {
        let help = Command::new(folder.join(program)).output();
        help.is_ok_and(|help| !String::from_utf8_lossy(&help.stdout).contains("Mercer"))
    })
}

fn is_linear(program: &str) -> bool {
    program.starts_with("liblinear")
}

impl Side<'_> {
    pub(crate) fn command(self, program: &str) -> Result<Command> {
        let Self::Library(python) = self else {
            return Ok(Command::new(self.path(program)?));
        };
        let name = if is_linear(program) { "linear_programs.py" } else { "libsvm_programs.py" };
        let mut script = python.script(name, 1);
        script.arg(program);
        Ok(script)
    }

    pub(crate) fn path(self, program: &str) -> Result<PathBuf> {
        let missing =
            |package| Missing(format!("put {program} on PATH: Debian's {package} has it"));
        let folder = match self {
            Self::Ours => workspace::executables()?,
            _ if is_linear(program) => LIBLINEAR.as_ref().ok_or(missing("liblinear-tools"))?,
            _ => LIBSVM.as_ref().ok_or(missing("libsvm-tools"))?,
        };
        Ok(folder.join(program))
    }
}
