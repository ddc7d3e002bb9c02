//! Mercer and its peers on each set: every run, then the ratios against the fastest peer.

use anyhow::{Context, Result};

use super::measure::{self, Measurement, Race};
use super::sets;
use crate::bench::Options;
use crate::python::Python;
use crate::stopwatch::Time;
use crate::table;

const PEERS: [&str; 3] = ["libsvm-official", "scikit-learn", "scikit-learn-intelex"];

pub(crate) fn run(options: &Options, python: Option<&Python>) -> Result<()> {
    let sets = options.select(sets::available()?, |set| set.name);
    if sets.is_empty() {
        return Ok(());
    }
    if let Some(python) = python {
        println!("Peers: {}.", python.versions(&PEERS)?.join(", "));
    }

    table::start(
        "Every run",
        &["set", "solver", "fit", "predict", "accuracy or R²", "objective", "support vectors"],
    );
    let mut ratios = Vec::new();
    for set in sets {
        let split = (set.load)()?;
        let ours = measure::mercer(&set.settings, &split).context(set.name)?;
        print_run(set.name, &ours);
        if let Some(python) = python {
            let race = Race { times_prediction: true, has_onedal: true };
            let peers = measure::peers(python, &set.settings, &split, race).context(set.name)?;
            peers.iter().for_each(|peer| print_run(set.name, peer));
            let fit = Ratio::of(&ours, &peers, |run| run.fit)?;
            ratios.push((set.name, [fit, Ratio::of(&ours, &peers, |run| run.predict)?]));
        }
    }
    if !ratios.is_empty() {
        print_ratios(&ratios);
    }
    Ok(())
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
    table::start(
        "Against the fastest peer",
        &["set", "fit", "fastest peer", "ratio", "predict", "fastest peer", "ratio"],
    );
    for (set, [fit, predict]) in rows {
        table::row(&[&[set.to_string()][..], &fit.cells(), &predict.cells()].concat());
    }
    let mean = |job: usize| {
        let logs: f64 = rows.iter().map(|(_, ratios)| ratios[job].value().ln()).sum();
        [String::new(), String::new(), format!("**{:.1}×**", (logs / rows.len() as f64).exp())]
    };
    table::row(&[&["**geometric mean**".to_owned()][..], &mean(0), &mean(1)].concat());
}
