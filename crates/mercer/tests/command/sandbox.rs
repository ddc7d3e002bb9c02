//! A scratch folder to run the command in, and some data to give it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const DIGITS_TRAIN: &str = include_str!("../../../../samples/digits.train");
pub(crate) const DIGITS_TEST: &str = include_str!("../../../../samples/digits.test");

/// The hard margin is w = (½, ½), b = −2.
pub(crate) const TEXTBOOK: &str = "+1 1:3 2:3\n+1 1:4 2:3\n-1 1:1 2:1\n";
pub(crate) const XOR: &str = "a 1:1 2:1\na 1:-1 2:-1\nb 1:1 2:-1\nb 1:-1 2:1\n";

pub(crate) fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|row| line(row) + "\n").collect()
}

pub(crate) fn digits(rows: usize) -> String {
    DIGITS_TRAIN.split_inclusive('\n').take(rows).collect()
}

/// An IDX file of bytes.
pub(crate) fn idx(shape: &[u32], values: &[u8]) -> Vec<u8> {
    let lengths = shape.iter().flat_map(|length| length.to_be_bytes());
    [0, 0, 8, shape.len() as u8].into_iter().chain(lengths).chain(values.to_vec()).collect()
}

#[track_caller]
pub(crate) fn assert_near(found: &Value, expected: impl serde::Serialize, tolerance: f64) {
    let expected = serde_json::json!(expected).as_f64().expect("a number to compare with");
    let near = found.as_f64().is_some_and(|found| (found - expected).abs() <= tolerance);
    assert!(near, "{found} is not within {tolerance} of {expected}");
}

pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    /// A folder with one file, called `data`.
    pub(crate) fn new(data: impl AsRef<[u8]>) -> Self {
        Self(TempDir::new().unwrap()).with("data", data)
    }

    pub(crate) fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content)).unwrap();
        self
    }

    /// Trains on `data`, and saves as `model`.
    #[track_caller]
    pub(crate) fn trained(self, flags: &str) -> Self {
        self.ok(&format!("train data -o model {flags}"));
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mercer"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env("HF_HOME", self.path("hub")).env("HF_HUB_OFFLINE", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn spawn(&self, arguments: &str) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub(crate) fn pipe(&self, input: &str, arguments: &str) -> Outcome {
        let mut child = self.spawn(arguments);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Outcome::of(child)
    }

    pub(crate) fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(self.spawn(arguments))
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    pub(crate) fn ok(&self, arguments: &str) -> String {
        self.run(arguments).exits(0, "").stdout
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).exits(0, "").json()
    }
}

#[derive(Debug)]
pub(crate) struct Outcome {
    code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Outcome {
    pub(crate) fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let (stdout, stderr) = (text(output.stdout), text(output.stderr));
        Self { code: output.status.code(), stdout, stderr }
    }

    /// Checks the exit code, and that standard error has `message` in it.
    #[track_caller]
    pub(crate) fn exits(self, code: i32, message: &str) -> Self {
        assert!(self.code == Some(code) && self.stderr.contains(message), "{self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
