//! `cargo xtask conformance`: its options, and the tally that every suite reports to.

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::data::Data;
use crate::python::{HOW_TO_GET_PEERS, Python};
use crate::svm;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the checks whose name contains this
    filter: Option<String>,
    /// Add the long checks
    #[arg(long)]
    full: bool,
    /// First install the pinned peers under target/
    #[arg(long)]
    setup: bool,
}

pub(crate) struct Checks<'a> {
    options: &'a Options,
    passed: usize,
    failed: usize,
}

impl Checks<'_> {
    pub(crate) fn is_full(&self) -> bool {
        self.options.full
    }

    /// Runs one check, which returns what it measured or why it failed.
    pub(crate) fn check(&mut self, name: &str, check: impl FnOnce() -> Result<String>) {
        if self.options.filter.as_ref().is_some_and(|part| !name.contains(part)) {
            return;
        }
        let start = Instant::now();
        let (count, verdict, detail) = match check() {
            Ok(measured) => (&mut self.passed, "ok  ", measured),
            Err(error) => (&mut self.failed, "FAIL", format!("{error:#}")),
        };
        *count += 1;
        println!("{verdict} {name}: {detail} ({:.1} s)", start.elapsed().as_secs_f64());
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let data = Data::named()?
        .context("set MERCER_DATA; docs/contributing/checks.md says what it holds")?;
    let python = Python::find(options.setup)?;
    let python = python.with_context(|| format!("LIBSVM is needed: {HOW_TO_GET_PEERS}"))?;

    let mut checks = Checks { options, passed: 0, failed: 0 };
    svm::conformance::run(&mut checks, &data, &python);
    crate::libsvm::conformance(&mut checks, &data, &python);
    crate::linear::conformance::run(&mut checks, &data, &python);
    crate::tables::conformance::run(&mut checks, &data);
    crate::auto::conformance::run(&mut checks, &data);
    crate::qp::conformance::run(&mut checks, &data)?;
    crate::network::conformance::run(&mut checks);
    crate::report::conformance(&mut checks, &python);
    crate::vision::conformance::run(&mut checks, &data);
    crate::vision::scenes::run(&mut checks, &data);
    crate::vision::captions::run(&mut checks, &data, &python);
    crate::recommend::quality::run(&mut checks, &data, &python);
    crate::sound::conformance(&mut checks, &data, &python);
    crate::text::conformance(&mut checks, &data);

    println!("{} passed, {} failed", checks.passed, checks.failed);
    ensure!(checks.failed == 0, "conformance failed");
    ensure!(checks.passed > 0, "no check matches the filter");
    Ok(())
}
