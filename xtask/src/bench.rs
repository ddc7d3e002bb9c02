//! `cargo xtask bench`: its options, and which suites they run.

use std::cell::Cell;
use std::env;
use std::num::NonZeroUsize;
use std::process::Command;

use anyhow::{Result, ensure};
use mercer_linalg::InstructionSet;

use crate::data::Data;
use crate::python::{HOW_TO_GET_PEERS, Python};
use crate::{linear, network, pages, perceptron, qp, search, setup, svm, table, workspace};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the rows whose name, or whose table's title, contains one of these
    sets: Vec<String>,
    /// First get the peers and the packaged data sets, under target/
    #[arg(long)]
    setup: bool,
    /// Add the slow rows of the linear models, and let grid.py run to its end
    #[arg(long)]
    pub(crate) full: bool,
    /// Time Mercer alone
    #[arg(long)]
    no_peers: bool,
    /// Put each whole table into README.md and docs/speed.md
    #[arg(long, conflicts_with = "no_peers")]
    write: bool,
    /// Threads for Mercer and for every peer [default: all cores]
    #[arg(long, conflicts_with = "scaling")]
    threads: Option<NonZeroUsize>,
    /// Cap Mercer's instruction set; the peers keep their best
    #[arg(long, value_parser = ["avx512", "avx2", "neon", "portable"])]
    simd: Option<String>,
    /// The seed of the sweep's data
    #[arg(long, default_value_t = 0)]
    pub(crate) seed: u32,
    /// Instead, time one thread against two on the larger sets
    #[arg(long)]
    scaling: bool,
    /// Instead, measure time and peak memory on 50,000 to 500,000 generated rows
    #[arg(long, conflicts_with = "scaling")]
    growth: bool,
    #[arg(skip)]
    has_matched: Cell<bool>,
}

impl Options {
    /// Those of `all`, the rows of the table `title`, that the filter keeps.
    pub(crate) fn select<T>(&self, title: &str, mut all: Vec<T>, name: fn(&T) -> &str) -> Vec<T> {
        let matches = |text: &str| {
            self.sets.iter().any(|part| text.to_lowercase().contains(&part.to_lowercase()))
        };
        if !self.sets.is_empty() && !matches(title) && !all.iter().all(|set| matches(name(set))) {
            table::mark_partial(title);
            all.retain(|set| matches(name(set)));
        }
        self.has_matched.set(self.has_matched.get() || !all.is_empty());
        all
    }

    /// Whether the filter could keep rows whose names begin with `word`.
    pub(crate) fn may_select(&self, word: &str) -> bool {
        self.sets.is_empty() || self.sets.iter().any(|part| part.to_lowercase().contains(word))
    }

    /// The same as `select`, and starts their table.
    pub(crate) fn start<T>(
        &self,
        (title, columns): (&str, &[&str]),
        all: Vec<T>,
        name: fn(&T) -> &str,
    ) -> Vec<T> {
        table::start(title, columns);
        self.select(title, all, name)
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
    if options.setup {
        setup::data(python.as_ref())?;
    }
    ensure!(python.is_some() || !options.write, "--write needs the peers: {HOW_TO_GET_PEERS}");
    let threads = options.threads.map_or(0, NonZeroUsize::get);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    println!("{}.", pages::machine());
    if python.is_none() && !options.no_peers {
        println!("No peers, so no ratios: {HOW_TO_GET_PEERS}.");
    }

    suites(options, &Data::find()?, python.as_ref().filter(|_| !options.no_peers))?;
    ensure!(options.has_matched.get(), "no row matches; docs/speed.md names them");
    if options.write { pages::write() } else { Ok(()) }
}

fn suites(options: &Options, data: &Data, python: Option<&Python>) -> Result<()> {
    if options.scaling {
        return svm::bench::scaling::run(options, data);
    } else if options.growth {
        return svm::bench::growth::run(options);
    }
    crate::auto::bench::run(options, data, python)?;
    svm::bench::side_by_side::run(options, data, python)?;
    svm::bench::family::run(options, data, python)?;
    svm::bench::from_python::run(options, data, python)?;
    crate::sweep::run(options, python)?;
    search::run(options, data, python)?;
    perceptron::bench::run(options, data, python)?;
    linear::bench::run(options, data, python)?;
    crate::tables::bench::run(options, python)?;
    qp::bench::run(options, data, python)?;
    network::bench::run(options, !options.no_peers)?;
    crate::vision::transfer::bench(options, data)?;
    crate::recommend::top::bench(options)?;
    crate::recommend::factorisation::bench(options, data, python)?;
    crate::overrun::bench(options)?;
    if !options.select("", vec!["criterion"], |name| name).is_empty() {
        workspace::run(workspace::cargo().args(["bench", "--package", "mercer-benches"]))?;
    }
    Ok(())
}
