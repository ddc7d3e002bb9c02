//! What each published crate costs its user: its dependencies, and the time to compile them.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::{table, workspace};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The page from a cold `cargo build --release --timings`
    timings: PathBuf,
}

/// One run of the compiler, or of a build script.
#[derive(Deserialize)]
struct Unit {
    name: String,
    version: String,
    duration: f64,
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

pub(crate) fn run(options: &Options) -> Result<()> {
    let page = fs::read_to_string(&options.timings);
    let seconds =
        seconds_by_package(&page.with_context(|| options.timings.display().to_string())?)?;
    let arguments = ["metadata", "--no-deps", "--format-version", "1"];
    let Metadata { mut packages } = workspace::json_from(workspace::cargo().args(arguments))?;
    packages.retain(|member| member.publish.is_none());
    packages.sort_by(|a, b| a.name.cmp(&b.name));

    table::start("Crates", &["crate", "Mercer's crates", "other crates", "compile time"]);
    for Member { name, .. } in packages {
        let needed = needed_by(&name)?;
        let own = needed.iter().filter(|package| package.starts_with("mercer")).count();
        let time: Option<f64> = needed.iter().map(|package| seconds.get(package)).sum();
        table::row(&[
            format!("`{name}`"),
            (own - 1).to_string(),
            (needed.len() - own).to_string(),
            time.map_or("not all built".into(), |time| format!("{time:.0} s")),
        ]);
    }
    Ok(())
}

/// By `NAME vVERSION`. A stable cargo gives these figures only as data within its page.
fn seconds_by_package(page: &str) -> Result<HashMap<String, f64>> {
    let (_, data) = page.split_once("const UNIT_DATA = ").context("it is not cargo's page")?;
    let units = Vec::<Unit>::deserialize(&mut serde_json::Deserializer::from_str(data))?;
    let mut seconds = HashMap::new();
    for Unit { name, version, duration } in units.into_iter().filter(|unit| unit.duration > 0.0) {
        *seconds.entry(format!("{name} v{version}")).or_default() += duration;
    }
    Ok(seconds)
}

/// The package itself, and all that is compiled for it with its default features.
fn needed_by(package: &str) -> Result<BTreeSet<String>> {
    let arguments = ["tree", "--edges", "normal,build", "--prefix", "none", "--package", package];
    let output = workspace::cargo().args(arguments).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "cargo tree failed for {package}");
    let named = |line: &str| line.split(" (").next().unwrap_or(line).to_owned();
    Ok(str::from_utf8(&output.stdout)?.lines().map(named).collect())
}
