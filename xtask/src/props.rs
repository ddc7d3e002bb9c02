//! `cargo xtask props`: the property tests, with many more cases.
//!
//! It runs every test, since a filter by name can miss one.

use anyhow::Result;

use crate::workspace;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Cases for each property
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    cases: u32,
}

/// On the tests' own build, where the solvers are optimised already and overflow is checked.
pub(crate) fn run(options: &Options) -> Result<()> {
    workspace::run(
        workspace::cargo()
            .args(["test", "--workspace", "--tests", "--no-fail-fast"])
            .env("PROPTEST_CASES", options.cases.to_string()),
    )
}
