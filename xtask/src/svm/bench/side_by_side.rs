//! Mercer and its peers on each set: every run, then the ratios against the fastest peer.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::measure::{self, Measurement, Race};
use super::sets::{self, Set};
use crate::bench::Options;
use crate::data::Data;
use crate::python::Python;
use crate::stopwatch::Time;
use crate::table;

const RACE: Race = Race { times_prediction: true, has_onedal: true };

pub(crate) fn run(options: &Options, data: &Data, python: Option<&Python>) -> Result<()> {
    // The two tables share a set, which is timed once.
    let mut timed = HashMap::new();
    let tables =
        [("Headline", sets::headline(data)), ("Against the fastest peer", sets::public(data))];
    for (title, sets) in tables {
        table::start(
            "Every run",
            &["set", "solver", "fit", "predict", "accuracy or R²", "objective", "support vectors"],
        );
        let mut ratios = Vec::new();
        for set in options.select(title, sets, |set| set.name) {
            if !timed.contains_key(set.name) {
                timed.insert(set.name, table::or_skip(set.name, || race(&set, python))?.flatten());
            }
            match &timed[set.name] {
                Some(both) => ratios.push((set.name, both.clone())),
                None => table::mark_partial(title),
            }
        }
        if let Some(python) = python.filter(|_| !ratios.is_empty()) {
            let columns =
                ["set", "fit", "fastest peer", "ratio", "predict", "fastest peer", "ratio"];
            table::start(title, &columns);
            RACE.require(python)?;
            print_ratios(&ratios);
        }
    }
    Ok(())
}

/// The ratios to fit and to predict, where there are peers.
fn race(set: &Set, python: Option<&Python>) -> Result<Option<[Ratio; 2]>> {
    let split = (set.load)()?;
    let ours = measure::mercer(&set.settings, &split)?;
    print_run(set.name, &ours);
    let Some(python) = python else { return Ok(None) };
    let peers = measure::peers(python, &set.settings, &split, RACE)?;
    peers.iter().for_each(|peer| print_run(set.name, peer));
    let fit = Ratio::of(&ours, &peers, |run| run.fit)?;
    Ok(Some([fit, Ratio::of(&ours, &peers, |run| run.predict)?]))
}

fn print_run(set: &str, run: &Measurement) {
    table::row(&[
        set.to_owned(),
        format!("{}, {}", run.solver, run.layout),
        run.fit.to_string(),
        run.predict.to_string(),
        run.score.map(|score| format!("{score:.4}")).unwrap_or_default(),
        run.objective.map(|objective| format!("{objective:.3}")).unwrap_or_default(),
        run.support_vectors.map(|count| count.to_string()).unwrap_or_default(),
    ]);
}

/// Mercer against the fastest peer at one job.
#[derive(Clone)]
pub(super) struct Ratio {
    ours: Time,
    theirs: Time,
    peer: String,
}

impl Ratio {
    pub(super) fn of(
        ours: &Measurement,
        peers: &[Measurement],
        job: fn(&Measurement) -> Time,
    ) -> Result<Self> {
        // A lower bound takes part too, so that a cut-off can never flatter Mercer.
        let fastest = peers.iter().min_by(|a, b| job(a).seconds.total_cmp(&job(b).seconds));
        let fastest = fastest.context("no peer ran")?;
        Ok(Self { ours: job(ours), theirs: job(fastest), peer: fastest.solver.clone() })
    }

    fn value(&self) -> f64 {
        self.theirs.seconds / self.ours.seconds
    }

    pub(super) fn cells(&self) -> [String; 3] {
        let theirs = format!("{} ({})", self.theirs, self.peer);
        [self.ours.to_string(), theirs, format!("{:.1}×", self.value())]
    }
}

fn print_ratios(rows: &[(&str, [Ratio; 2])]) {
    for (set, [fit, predict]) in rows {
        table::row(&[&[set.to_string()][..], &fit.cells(), &predict.cells()].concat());
    }
    let mean = |job: usize| {
        let logs: f64 = rows.iter().map(|(_, ratios)| ratios[job].value().ln()).sum();
        [String::new(), String::new(), format!("**{:.1}×**", (logs / rows.len() as f64).exp())]
    };
    table::row(&[&["**geometric mean**".to_owned()][..], &mean(0), &mean(1)].concat());
}
