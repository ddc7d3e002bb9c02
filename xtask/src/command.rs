//! The real `mercer` command, run as a user runs it.

use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::workspace;

/// `mercer VERB --json --quiet`, freshly built.
pub(crate) fn mercer(verb: &str) -> Result<Command> {
    let mut command = Command::new(workspace::executables()?.join("mercer"));
    command.args([verb, "--json", "--quiet"]);
    Ok(command)
}

/// The number that `--json` printed under `key`.
pub(crate) fn number(printed: &Value, key: &str) -> Result<f64> {
    printed[key].as_f64().with_context(|| format!("no {key} in {printed}"))
}
