//! The primal perceptron beside scikit-learn's: the same rows, order, passes and threads.

use anyhow::Result;
use mercer_perceptron::Perceptron;
use serde::Deserialize;
use serde_json::json;

use super::sets;
use crate::bench::Options;
use crate::data::Data;
use crate::python::Python;
use crate::rows::Split;
use crate::stopwatch::{RULE, Time};
use crate::svm::handover::write_rows;
use crate::{table, workspace};

const PASSES: u64 = 10;

#[derive(Deserialize)]
struct Peer {
    layout: String,
    fit: Time,
    accuracy: f64,
}

pub(crate) fn run(options: &Options, data: &Data, python: Option<&Python>) -> Result<()> {
    let columns = ["set", "passes", "fit", "accuracy", "scikit-learn", "accuracy", "ratio"];
    for set in options.start(("The perceptron", &columns), sets::all(), |set| set.name) {
        table::try_row(set.name, || race(set.name, &set.load(data)?, python))?;
    }
    Ok(())
}

fn race(name: &str, split: &Split, python: Option<&Python>) -> Result<Vec<String>> {
    let (Split { train, test }, settings) = (split, Perceptron::primal().passes(PASSES));
    let warm_up = train.sample(RULE.warm_up_rows);
    settings.fit(&warm_up.x, &warm_up.y)?;
    let (time, fit) = RULE.best(|| Ok(settings.fit(&train.x, &train.y)?))?;
    let predicted = fit.model.predict(&test.x)?;
    let right = predicted.iter().zip(&test.y).filter(|(found, label)| found == label).count();

    let (passes, accuracy) = (fit.report.passes, right as f64 / test.len() as f64);
    let mut cells =
        vec![name.into(), passes.to_string(), time.to_string(), format!("{accuracy:.4}")];
    if let Some(python) = python {
        let Peer { layout, fit, accuracy } = peer(python, split, passes)?;
        let ratio = format!("{:.1}×", fit.seconds / time.seconds);
        cells.extend([format!("{fit} ({layout})"), format!("{accuracy:.4}"), ratio]);
    }
    Ok(cells)
}

/// scikit-learn in its quickest layout and precision.
fn peer(python: &Python, Split { train, test }: &Split, passes: u64) -> Result<Peer> {
    python.require(&["scikit-learn"])?;
    let folder = tempfile::tempdir()?;
    write_rows(&folder.path().join("train"), train)?;
    write_rows(&folder.path().join("test"), test)?;
    let (columns, threads) = (train.cols().max(test.cols()), rayon::current_num_threads());
    let race = json!({ "columns": columns, "passes": passes, "threads": threads, "rule": RULE });
    let mut script = python.script("perceptron_race.py", threads);
    workspace::json_from(script.arg(folder.path()).arg(race.to_string()))
}
