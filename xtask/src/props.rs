//! `cargo xtask props`: the property tests, optimised and with many more cases.

use anyhow::Result;

use crate::workspace;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Cases for each property
    #[arg(long, default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..))]
    cases: u32,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    workspace::run(
        workspace::cargo()
            .args(["test", "--release", "--workspace", "--tests", "--no-fail-fast", "properties::"])
            .env("PROPTEST_CASES", options.cases.to_string()),
    )
}
