//! The real `mercer` command, run as a user runs it.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::workspace;

/// `mercer VERB --json --quiet`, freshly built.
pub(crate) fn mercer(verb: &str) -> Result<Command> {
    let mut command = Command::new(build()?);
    command.args([verb, "--json", "--quiet"]);
    Ok(command)
}

fn build() -> Result<PathBuf> {
    // With xtask selected too, cargo picks the same features and reuses what xtask's build made.
    let packages = ["--package", "mercer", "--package", "xtask", "--bin", "mercer"];
    workspace::run(workspace::cargo().args(["build", "--release", "--quiet"]).args(packages))?;
    Ok(workspace::target()?.join(format!("release/mercer{EXE_SUFFIX}")))
}

/// The number that `--json` printed under `key`.
pub(crate) fn number(printed: &Value, key: &str) -> Result<f64> {
    printed[key].as_f64().with_context(|| format!("no {key} in {printed}"))
}
