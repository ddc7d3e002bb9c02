//! Where the workspace lies, and running other programs in it.

use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

/// Cargo's build folder, wherever it has been moved to: this program is in its `PROFILE/`.
pub(crate) fn target() -> Result<PathBuf> {
    let program = env::current_exe()?;
    Ok(program.ancestors().nth(2).context("xtask must be run through cargo")?.to_owned())
}

/// The folder of the workspace's executables, freshly built in xtask's own profile.
pub(crate) fn executables() -> Result<&'static Path> {
    static BUILT: LazyLock<Result<PathBuf>> = LazyLock::new(|| {
        build(&["--bins", "--package", "mercer", "--package", "mercer-libsvm"])?;
        Ok(env::current_exe()?.parent().context("xtask has no folder")?.to_owned())
    });
    BUILT.as_deref().map_err(|error| anyhow!("{error:#}"))
}

/// Builds some targets in xtask's own profile.
pub(crate) fn build(targets: &[&str]) -> Result<()> {
    // These selections get the features that the tests, or xtask, were built with, so that cargo
    // compiles no solver again.
    let selection =
        if cfg!(debug_assertions) { "--workspace --tests" } else { "--release --package xtask" };
    run(cargo().args(["build", "--quiet"]).args(selection.split(' ')).args(targets))
}

pub(crate) fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root());
    command
}

pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// Runs `command` and parses what it prints.
pub(crate) fn json_from<T: DeserializeOwned>(command: &mut Command) -> Result<T> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    serde_json::from_slice(&output.stdout).with_context(|| format!("output of {command:?}"))
}

/// What a program took.
pub(crate) struct Usage {
    pub(crate) seconds: f64,
    pub(crate) peak_bytes: Option<usize>,
}

/// Runs `command`, and drops what it prints. A process's peak is gone once it ends, so it is polled.
pub(crate) fn usage_of(command: &mut Command) -> Result<Usage> {
    let (start, mut peak_bytes) = (Instant::now(), None);
    let child = command.stdout(Stdio::null()).spawn();
    let mut child = child.with_context(|| format!("cannot start {command:?}"))?;
    loop {
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "{command:?} ended with {status}");
            return Ok(Usage { seconds: start.elapsed().as_secs_f64(), peak_bytes });
        }
        peak_bytes = peak_bytes.max(peak_resident_bytes_of(child.id()));
        thread::sleep(Duration::from_millis(10));
    }
}

/// Known on Linux only.
pub(crate) fn peak_resident_bytes() -> Option<usize> {
    peak_resident_bytes_of(process::id())
}

fn peak_resident_bytes_of(process: u32) -> Option<usize> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<usize>().ok()? * 1024)
}

/// The processor time of the programs that have been run and waited for. Known on Linux only.
pub(crate) fn children_seconds() -> Option<u64> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    // Fields 16 and 17, in hundredths of a second. The second is the name, which may hold spaces.
    let fields = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
    Some(fields.map(|ticks| ticks.parse::<u64>().ok()).sum::<Option<u64>>()? / 100)
}
