//! The same fit from Python and from Rust, on the larger sets.

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::json;

use super::sets::{self, Set};
use crate::bench::Options;
use crate::data::Data;
use crate::python::{Python, package};
use crate::stopwatch::{RULE, Time};
use crate::svm::handover;
use crate::{table, workspace};

/// The two take turns, so that a slow spell of the machine does not fall on one alone.
const ROUNDS: usize = 3;

#[derive(Deserialize)]
struct FromPython {
    seconds: f64,
    /// The least time that one of its fits spent outside the solver's own clock.
    outside: f64,
    objective: f64,
}

pub(crate) fn run(options: &Options, data: &Data, python: Option<&Python>) -> Result<()> {
    let named = sets::large(data).into_iter().map(|set| (format!("python-{}", set.name), set));
    let columns = ["set", "Rust", "Python", "longer by", "of which outside the solver"];
    let sets = options.start(("From Python", &columns), named.collect(), |(name, _)| name);
    let Some(python) = python else { return Ok(()) };
    for (name, set) in sets {
        table::try_row(&name, || race(&set, python))?;
    }
    Ok(())
}

fn race(set: &Set, python: &Python) -> Result<Vec<String>> {
    python.require(&["scikit-learn"])?;
    let (train, package) = ((set.load)()?.train, package()?);
    let (folder, view) =
        (handover::write(&set.settings, &train, &train.sample(1))?, train.x.view());
    let form = json!({ "is_sparse": view.is_sparse(), "is_f32": view.is_f32(), "rule": RULE });
    let mut script = python.script("svm_from_python.py", rayon::current_num_threads());
    script.arg(folder.path()).arg(form.to_string()).env("PYTHONPATH", package.path());
    script.env_remove("RAYON_NUM_THREADS");

    set.settings.fit(&train.sample(RULE.warm_up_rows))?;
    let [mut rust, mut ours, mut outside] = [f64::INFINITY; 3];
    for _ in 0..ROUNDS {
        let (time, (_, report)) = RULE.best(|| set.settings.fit(&train))?;
        let found: FromPython = workspace::json_from(&mut script)?;
        let gap = found.objective / report.certificate.dual_objective - 1.0;
        ensure!(gap.abs() < 1e-6, "{}: the objectives differ by {gap:e}", set.name);
        rust = rust.min(time.seconds);
        (ours, outside) = (ours.min(found.seconds), outside.min(found.outside));
    }
    let share = |seconds: f64| format!("{:.1}%", 100.0 * seconds / rust);
    let [one, other] = [rust, ours].map(|seconds| Time::exact(seconds).to_string());
    Ok(vec![set.name.to_owned(), one, other, share(ours - rust), share(outside)])
}
