//! `cargo xtask props`: the property tests, with many more cases.
//!
//! It finds them by name: every `proptest!` stands in a module whose name ends in `properties`.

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
            .args(["test", "--workspace", "--tests", "--no-fail-fast", "properties::"])
            .env("PROPTEST_CASES", options.cases.to_string()),
    )
}
