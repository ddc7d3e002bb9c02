//! `--setup`: the peers and the packaged data sets, put under `target/` with no need of root.
//! What cannot be had is reported, and the rest goes on.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::python::{self, Python};
use crate::{data, workspace};

pub(crate) fn peers() -> Result<()> {
    let environment = workspace::target()?.join("peers");
    attempt("Python", Command::new("python3").args(["-m", "venv"]).arg(&environment));
    let pinned = python::scripts().join("requirements.txt");
    // One at a time, so that a package with no build for this machine does not hold back the rest.
    for package in fs::read_to_string(&pinned)?.lines() {
        let mut pip = Command::new(environment.join("bin/python"));
        pip.args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check", package]);
        attempt(package, pip.arg("--constraint").arg(&pinned));
    }
    let torch = workspace::target()?.join("torch");
    if Python::with_torch().is_err() {
        let mut create = Command::new("micromamba");
        create.args(["create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix"]);
        attempt(
            "PyTorch",
            create.arg(torch).args(["pytorch-cpu", "torchvision", "timm", "safetensors"]),
        );
    }
    Ok(())
}

pub(crate) fn data(python: Option<&Python>) -> Result<()> {
    let folder = data::packaged()?;
    fs::create_dir_all(&folder)?;
    let fashion = folder.join("fashion-mnist");
    if !fashion.exists() {
        let copy =
            |files: &Path| Ok(fs::rename(files.join("usr/share/datasets/fashion-mnist"), fashion)?);
        report("Fashion-MNIST", from_debian("dataset-fashion-mnist", &folder, copy));
    }
    let letter = folder.join("letter");
    if !letter.exists() {
        let convert = |files: &Path| {
            let table = files.join("usr/lib/R/site-library/mlbench/data/LetterRecognition.rda");
            let mut script = python.context("it needs Python")?.script("letter_table.py", 1);
            workspace::run(script.arg(table).arg(files.join("letter")))?;
            Ok(fs::rename(files.join("letter"), letter)?)
        };
        report("Letter Recognition", from_debian("r-cran-mlbench", &folder, convert));
    }
    Ok(())
}

/// Unpacks a package beside `folder`'s files, for `take` to move what it needs.
fn from_debian(package: &str, folder: &Path, take: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let scratch = tempfile::tempdir_in(folder)?;
    workspace::run(
        Command::new("apt-get").args(["download", "-qq", package]).current_dir(&scratch),
    )?;
    let archive = fs::read_dir(&scratch)?.next().context("apt-get gave no file")??.path();
    workspace::run(Command::new("dpkg-deb").arg("--extract").arg(archive).arg(scratch.path()))?;
    take(scratch.path())
}

fn attempt(name: &str, command: &mut Command) {
    report(name, workspace::run(command));
}

fn report(name: &str, outcome: Result<()>) {
    if let Err(error) = outcome {
        eprintln!("could not get {name}, so what needs it is skipped: {error:#}");
    }
}
