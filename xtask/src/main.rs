//! Mercer's chores, run as `cargo xtask`. Each family of models keeps its suites in its own module.
#![forbid(unsafe_code)]

mod auto;
mod bench;
mod command;
mod conformance;
mod crates;
mod data;
mod libsvm;
mod linear;
mod missing;
mod network;
mod overrun;
mod pages;
mod perceptron;
mod props;
mod python;
mod qp;
mod recommend;
mod report;
mod rows;
mod search;
mod setup;
mod sound;
mod stopwatch;
mod svm;
mod sweep;
mod table;
mod tables;
mod text;
mod vision;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Mercer's chores. MERCER_DATA names the data folder; see docs/contributing/checks.md.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Time Mercer and its peers side by side
    Bench(bench::Options),
    /// Run the property tests at length
    Props(props::Options),
    /// Check the answers against real data and LIBSVM
    Conformance(conformance::Options),
    /// Count each crate's dependencies, and time a cold build of it
    Crates(crates::Options),
    /// One fit of `bench --growth`, in a process of its own so that its peak memory is its own
    #[command(hide = true)]
    GrowthStep(svm::bench::growth::Step),
    /// One network of `bench`, likewise
    #[command(hide = true)]
    NetworkStep(network::bench::Step),
    /// One CSV file of `bench`, likewise
    #[command(hide = true)]
    TableStep(tables::bench::Step),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Bench(options) => bench::run(&options),
        Task::Props(options) => props::run(&options),
        Task::Conformance(options) => conformance::run(&options),
        Task::Crates(options) => crates::run(&options),
        Task::GrowthStep(step) => step.run(),
        Task::NetworkStep(step) => step.run(),
        Task::TableStep(step) => step.run(),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
