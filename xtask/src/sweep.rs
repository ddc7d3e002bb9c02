//! Each estimator from Python on generated data of many shapes, with the worst ratios first.

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use crate::bench::Options;
use crate::python::{Python, package};
use crate::stopwatch::{RULE, Time};
use crate::{table, workspace};

const TITLE: &str = "The sweep";

#[derive(Deserialize)]
struct Race {
    /// Ours and the fastest peer's: to fit, to predict, and to predict one row.
    times: [[f64; 2]; 3],
    /// The fastest to fit.
    peer: String,
    /// The share of test rows that some peer predicts alike.
    agreement: f64,
}

impl Race {
    fn worst_ratio(&self) -> f64 {
        self.times.iter().map(|[ours, theirs]| theirs / ours).fold(f64::INFINITY, f64::min)
    }

    fn cells(&self, name: &str) -> Vec<String> {
        let timed = self.times.iter().flat_map(|&[ours, theirs]| {
            [Time::exact(ours).to_string(), format!("{:.1}×", theirs / ours)]
        });
        let last = [self.peer.clone(), format!("{:.1}%", 100.0 * self.agreement)];
        [name.to_owned()].into_iter().chain(timed).chain(last).collect()
    }
}

pub(crate) fn run(options: &Options, python: Option<&Python>) -> Result<()> {
    let columns = ["case", "fit", "ratio", "predict", "ratio", "one row", "ratio", "peer", "alike"];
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
        let request =
            json!({ "case": name, "seed": options.seed, "threads": threads, "rule": RULE });
        let mut script = script();
        script.arg(request.to_string()).env("PYTHONPATH", package.path());
        races.push((name, workspace::json_from::<Race>(script.env_remove("RAYON_NUM_THREADS"))?));
    }
    races.sort_by(|a, b| a.1.worst_ratio().total_cmp(&b.1.worst_ratio()));
    races.iter().for_each(|(name, race)| table::row(&race.cells(name)));
    Ok(())
}
