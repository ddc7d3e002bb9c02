//! `cargo xtask bench`: its options, and which suites they run.

use std::cell::Cell;
use std::env;
use std::num::NonZeroUsize;
use std::process::Command;

use anyhow::{Result, ensure};
use mercer_linalg::InstructionSet;

use crate::python::{HOW_TO_GET_PEERS, Python};
use crate::{linear, network, perceptron, qp, search, svm, workspace};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the sets whose name contains one of these
    sets: Vec<String>,
    /// First install the pinned peers under target/
    #[arg(long)]
    setup: bool,
    /// Add the slow rows of the linear models, and let grid.py run to its end
    #[arg(long)]
    pub(crate) full: bool,
    /// Time Mercer alone
    #[arg(long)]
    no_peers: bool,
    /// Skip the criterion benchmarks of the micro-kernels
    #[arg(long)]
    no_criterion: bool,
    /// Threads for Mercer and for every peer [default: all cores]
    #[arg(long, conflicts_with = "scaling")]
    threads: Option<NonZeroUsize>,
    /// Cap Mercer's instruction set; the peers keep their best
    #[arg(long, value_parser = ["avx512", "avx2", "neon", "portable"])]
    simd: Option<String>,
    /// Instead, time one thread against two on the larger sets
    #[arg(long)]
    scaling: bool,
    /// Instead, measure time and peak memory on 50,000 to 500,000 generated rows
    #[arg(long)]
    growth: bool,
    #[arg(skip)]
    has_matched: Cell<bool>,
}

impl Options {
    /// Those of `all` that the filter keeps.
    pub(crate) fn select<T>(&self, mut all: Vec<T>, name: fn(&T) -> &str) -> Vec<T> {
        if !self.sets.is_empty() {
            all.retain(|set| self.sets.iter().any(|part| name(set).contains(part)));
        }
        self.has_matched.set(self.has_matched.get() || !all.is_empty());
        all
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    if let Some(simd) = &options.simd {
        if env::var("MERCER_SIMD").as_ref() != Ok(simd) {
            // A process cannot safely change its own environment, so start again with it set.
            let mut again = Command::new(env::current_exe()?);
            return workspace::run(again.args(env::args_os().skip(1)).env("MERCER_SIMD", simd));
        }
        ensure!(InstructionSet::current().to_string() == *simd, "this machine has no {simd}");
    }
    let python = Python::find(options.setup)?;
    let threads = options.threads.map_or(0, NonZeroUsize::get);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    println!("Mercer on {}, threads: {}.", InstructionSet::current(), rayon::current_num_threads());

    if options.scaling {
        svm::bench::scaling::run(options)?;
    }
    if options.growth {
        svm::bench::growth::run(options)?;
    }
    let is_against_peers = !(options.scaling || options.growth);
    if is_against_peers {
        if python.is_none() && !options.no_peers {
            println!("No peers, so no ratios: {HOW_TO_GET_PEERS}.");
        }
        let python = python.as_ref().filter(|_| !options.no_peers);
        svm::bench::side_by_side::run(options, python)?;
        svm::bench::family::run(options, python)?;
        svm::bench::from_python::run(options, python)?;
        search::run(options, python)?;
        perceptron::bench::run(options, python)?;
        linear::bench::run(options, python)?;
        crate::tables::bench::run(options, python)?;
        qp::bench::run(options, python)?;
        network::bench::run(options, !options.no_peers)?;
        crate::vision::transfer::bench(options)?;
        crate::recommend::top::bench(options)?;
        crate::recommend::factorisation::bench(options, python)?;
        crate::overrun::bench(options)?;
    }
    ensure!(options.has_matched.get(), "no set matches; docs/benchmarks.md names them");
    if is_against_peers && !options.no_criterion {
        workspace::run(workspace::cargo().args(["bench", "--package", "mercer-benches"]))?;
    }
    Ok(())
}
