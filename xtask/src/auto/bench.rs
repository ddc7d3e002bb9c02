//! Error and time beside default CatBoost and LightGBM, and their growth with the rows.

use anyhow::Result;

use super::files::Files;
use super::generated;
use super::run::{self, Run};
use super::scores::geometric_mean;
use super::sets::{Measure, SPECIAL, Set, TEXT, TWELVE};
use crate::bench::Options;
use crate::data::Data;
use crate::python::Python;
use crate::stopwatch::Time;
use crate::table::{self, megabytes};

const COLUMNS: [&str; 11] = [
    "table",
    "error",
    "Mercer",
    "CatBoost",
    "LightGBM",
    "error over CatBoost's",
    "log loss over CatBoost's",
    "within 90% intervals",
    "time",
    "CatBoost's",
    "peak memory",
];

pub(crate) fn run(options: &Options, data: &Data, python: Option<&Python>) -> Result<()> {
    let twelve =
        races(options.start(("Twelve tables", &COLUMNS), TWELVE.into(), name), data, python)?;
    if twelve.len() > 1 && python.is_some() {
        table::row(&summary(&twelve));
    }
    races(options.start(("Special tables", &COLUMNS), SPECIAL.into(), name), data, python)?;
    growth(options)
}

fn name(set: &Set) -> &str {
    set.name
}

fn races(sets: Vec<Set>, data: &Data, python: Option<&Python>) -> Result<Vec<Race>> {
    let mut races = Vec::new();
    for set in sets {
        let race = table::or_skip(set.name, || Race::of(set, data, python))?;
        races.extend(race.inspect(|race| table::row(&race.cells())));
    }
    Ok(races)
}

struct Race {
    set: Set,
    mercer: Run,
    /// CatBoost and LightGBM, or for text a linear SVM. The ratios are to the first.
    peers: Vec<Run>,
}

impl Race {
    fn of(set: Set, data: &Data, python: Option<&Python>) -> Result<Self> {
        let names =
            if set.name == TEXT.name { &["scikit-learn"][..] } else { &["catboost", "lightgbm"] };
        let (files, mut peers) = (Files::of(&set, data)?, Vec::new());
        if let Some(python) = python {
            python.require(&[names, &["pandas"]].concat())?;
            for name in names {
                peers.push(run::peer(python, name, &files, set.measure)?);
            }
        }
        Ok(Self { set, mercer: run::mercer(&files, set.measure)?, peers })
    }

    fn error_ratio(&self) -> Option<f64> {
        Some(self.mercer.scores.error / self.peers.first()?.scores.error)
    }

    fn log_loss_ratio(&self) -> Option<f64> {
        Some(self.mercer.scores.log_loss? / self.peers.first()?.scores.log_loss?)
    }

    fn cells(&self) -> Vec<String> {
        let Self { set, mercer, peers } = self;
        let stand_in = if set.name == TEXT.name { " (LinearSVC)" } else { "" };
        let cells = [
            Some(set.name.into()),
            Some(set.measure.name().into()),
            Some(error(mercer)),
            peers.first().map(|peer| error(peer) + stand_in),
            peers.get(1).map(error),
            self.error_ratio().map(|ratio| format!("{ratio:.2}")),
            self.log_loss_ratio().map(|ratio| format!("{ratio:.2}")),
            mercer.scores.coverage.map(|share| format!("{:.1}%", 100.0 * share)),
            Some(time(mercer)),
            peers.first().map(time),
            mercer.usage.peak_bytes.map(megabytes),
        ];
        cells.map(Option::unwrap_or_default).into()
    }
}

/// Geometric means of the ratios, and sums of the times.
fn summary(races: &[Race]) -> Vec<String> {
    let mean = |ratio: fn(&Race) -> Option<f64>| {
        let mean = geometric_mean(races.iter().filter_map(ratio));
        mean.map_or_else(String::new, |mean| format!("**{mean:.3}**"))
    };
    let total = |run: fn(&Race) -> &Run| {
        format!("**{}**", Time::exact(races.iter().map(|race| run(race).usage.seconds).sum()))
    };
    let mut cells = vec!["**geometric mean, or total**".to_owned()];
    cells.resize(5, String::new());
    cells.extend([mean(Race::error_ratio), mean(Race::log_loss_ratio), String::new()]);
    cells.extend([total(|race| &race.mercer), total(|race| &race.peers[0]), String::new()]);
    cells
}

fn growth(options: &Options) -> Result<()> {
    let head = ("Generated tables", &["table", "1 − AUC", "time", "peak memory"][..]);
    let sizes = vec![("100,000 rows", 100_000), ("1,000,000 rows", 1_000_000)];
    for (name, rows) in options.start(head, sizes, |size| size.0) {
        let run = run::mercer(&generated::files(rows)?, Measure::Auc)?;
        let memory = run.usage.peak_bytes.map(megabytes).unwrap_or_default();
        table::row(&[name.into(), error(&run), time(&run), memory]);
    }
    Ok(())
}

/// Four significant digits, or a whole number.
fn error(run: &Run) -> String {
    let decimals = (3.0 - run.scores.error.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{:.decimals$}", run.scores.error)
}

fn time(run: &Run) -> String {
    Time::exact(run.usage.seconds).to_string()
}
