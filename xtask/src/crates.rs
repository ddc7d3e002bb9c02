//! What each published crate costs its user: its dependencies, and the time to build it from nothing.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::{table, workspace};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Only these crates
    names: Vec<String>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Member>,
}

#[derive(Deserialize)]
struct Member {
    name: String,
    /// An empty list where it is not published.
    publish: Option<Vec<String>>,
}

pub(crate) fn run(Options { names }: &Options) -> Result<()> {
    let arguments = ["metadata", "--no-deps", "--format-version", "1"];
    let Metadata { mut packages } = workspace::json_from(workspace::cargo().args(arguments))?;
    packages.retain(|it| it.publish.is_none() && (names.is_empty() || names.contains(&it.name)));
    ensure!(!packages.is_empty(), "no published crate has such a name");
    packages.sort_by(|a, b| a.name.cmp(&b.name));
    // So that no download is timed.
    workspace::run(workspace::cargo().args(["fetch", "--quiet"]))?;

    table::start("Crates", &["crate", "Mercer's crates", "other crates", "cold build"]);
    for Member { name, .. } in packages {
        let needed = needed_by(&name)?;
        let own = needed.iter().filter(|package| package.starts_with("mercer")).count();
        table::row(&[
            format!("`{name}`"),
            (own - 1).to_string(),
            (needed.len() - own).to_string(),
            format!("{:.0} s", cold_build_seconds(&name)?),
        ]);
    }
    Ok(())
}

fn cold_build_seconds(package: &str) -> Result<f64> {
    let (empty, start) = (tempfile::tempdir_in(workspace::target()?)?, Instant::now());
    let arguments = ["build", "--quiet", "--release", "--package", package, "--target-dir"];
    workspace::run(workspace::cargo().args(arguments).arg(empty.path()))?;
    Ok(start.elapsed().as_secs_f64())
}

/// The package itself, and all that is compiled for it with its default features.
fn needed_by(package: &str) -> Result<BTreeSet<String>> {
    let arguments = ["tree", "--edges", "normal,build", "--prefix", "none", "--package", package];
    let output = workspace::cargo().args(arguments).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "cargo tree failed for {package}");
    let named = |line: &str| line.split(" (").next().unwrap_or(line).to_owned();
    Ok(str::from_utf8(&output.stdout)?.lines().map(named).collect())
}
