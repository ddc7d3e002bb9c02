//! Each estimator on generated data of many shapes, with the worst ratios first.

mod files;

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use self::files::Files;
use crate::bench::Options;
use crate::python::{Python, package};
use crate::stopwatch::{RULE, Time};
use crate::{table, workspace};

const TITLE: &str = "The sweep";

#[derive(Deserialize)]
struct Race {
    /// From Python: to fit, to predict, and to predict one row.
    times: [Pair; 3],
    /// To fit and to predict, with the reading.
    #[serde(default)]
    command: Vec<Pair>,
    /// The same with data in memory.
    #[serde(skip)]
    rust: Vec<Pair>,
    files: Option<Files>,
    /// The fastest to fit.
    peer: String,
    /// The share of test rows that some peer predicts alike.
    agreement: f64,
}

/// Our seconds and the fastest peer's.
#[derive(Clone, Copy, Deserialize)]
struct Pair(f64, f64);

impl Pair {
    fn ratio(&self) -> f64 {
        self.1 / self.0
    }
}

impl Race {
    fn worst_ratio(&self) -> f64 {
        let all = self.times.iter().chain(&self.rust).chain(&self.command);
        all.map(Pair::ratio).fold(f64::INFINITY, f64::min)
    }

    fn cells(&self, name: &str) -> Vec<String> {
        let ratio = |pair: &Pair| format!("{:.1}×", pair.ratio());
        let timed = self.times.map(|pair| format!("{}, {}", Time::exact(pair.0), ratio(&pair)));
        let others =
            [&self.rust, &self.command].map(|all| Vec::from_iter(all.iter().map(ratio)).join("/"));
        let last = [format!("{:.1}%", 100.0 * self.agreement)];
        [name.to_owned()].into_iter().chain(timed).chain(others).chain(last).collect()
    }
}

pub(crate) fn run(options: &Options, python: Option<&Python>) -> Result<()> {
    let columns = ["case", "fit", "predict", "one row", "Rust", "command", "alike"];
    table::start(TITLE, &columns);
    let (Some(python), threads) = (python, rayon::current_num_threads()) else { return Ok(()) };
    // Listing the cases takes the peers, so a filter has to name the sweep.
    if !options.may_select("sweep")
        || table::or_skip(TITLE, || python.require(&["scikit-learn", "pandas"]))?.is_none()
    {
        return Ok(());
    }
    table::or_skip("oneDAL", || python.require(&["scikit-learn-intelex"]))?;
    let script = || python.script("sweep.py", threads);
    let names: Vec<String> = workspace::json_from(&mut script())?;
    let named = names.into_iter().map(|name| (format!("sweep {name}"), name)).collect();
    let (package, mut races) = (package()?, Vec::new());
    for (_, name) in options.select(TITLE, named, |(filtered, _)| filtered) {
        eprintln!("timing {name}");
        let (folder, command) = (tempfile::tempdir()?, workspace::executables()?.join("mercer"));
        let request = json!({
            "case": name, "seed": options.seed, "threads": threads, "rule": RULE,
            "folder": folder.path(), "command": command,
        });
        let mut script = script();
        script.arg(request.to_string()).env("PYTHONPATH", package.path());
        let mut race: Race = workspace::json_from(script.env_remove("RAYON_NUM_THREADS"))?;
        let rust = race.files.as_ref().map_or(Ok(Vec::new()), Files::time)?;
        race.rust = rust.iter().zip(race.times).map(|(&ours, pair)| Pair(ours, pair.1)).collect();
        eprintln!("the fastest peer to fit is {}", race.peer);
        races.push((name, race));
    }
    races.sort_by(|a, b| a.1.worst_ratio().total_cmp(&b.1.worst_ratio()));
    races.iter().for_each(|(name, race)| table::row(&race.cells(name)));
    Ok(())
}
