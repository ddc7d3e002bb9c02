//! A scratch folder to run the programs in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub(crate) struct Sandbox(TempDir);

#[derive(Debug)]
pub(crate) struct Outcome {
    code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    /// A folder with one file, called `data`.
    pub(crate) fn new(data: impl AsRef<[u8]>) -> Self {
        Self(TempDir::new().unwrap()).with("data", data)
    }

    pub(crate) fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A command line that starts with the name of any of this crate's programs.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let built = Path::new(env!("CARGO_BIN_EXE_svm-train"));
        let mut command = Command::new(built.with_file_name(words.next().unwrap()));
        command.args(words).current_dir(&self.0);
        command
    }

    /// A script, with those programs on its path.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Command {
        let built = Path::new(env!("CARGO_BIN_EXE_svm-train")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("PATH=$0:$PATH; {script}")]).arg(built).current_dir(&self.0);
        shell
    }

    pub(crate) fn run(&self, line: &str) -> Outcome {
        Outcome::of(self.command(line))
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    pub(crate) fn ok(&self, line: &str) -> String {
        self.run(line).exits(0, "").stdout
    }
}

impl Outcome {
    pub(crate) fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code();
        Self { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Checks the exit code, and that standard error has `message` in it.
    #[track_caller]
    pub(crate) fn exits(self, code: i32, message: &str) -> Self {
        assert!(self.code == Some(code) && self.stderr.contains(message), "{self:#?}");
        self
    }
}
