//! Steps a second and peak memory, each side in a process of its own.

use std::env;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::work::{MOMENTUM, RATE, ROWS, Row, VISION_ROWS, Work};
use crate::bench::Options;
use crate::python::Python;
use crate::{table, workspace};

/// After one to warm up, the rate is that of the best of so many spells.
const SPELLS: usize = 5;
const SPELL_SECONDS: f64 = 0.5;

#[derive(Deserialize, Serialize)]
struct Measured {
    steps_per_second: f64,
    /// After the spell to warm up, and at the end.
    peak_bytes: [usize; 2],
    #[serde(default)]
    settings: String,
}

/// One row, in this process.
#[derive(clap::Args)]
pub(crate) struct Step {
    name: String,
}

impl Step {
    pub(crate) fn run(&self) -> Result<()> {
        let mut work = Work::<f32>::new(
            ROWS.into_iter()
                .chain(VISION_ROWS)
                .find(|row| row.name == self.name)
                .context("no such row")?,
        )?;
        let mut spell = || {
            let (start, mut steps) = (Instant::now(), 0.0);
            while steps < 2.0 || start.elapsed().as_secs_f64() < SPELL_SECONDS {
                work.step()?;
                steps += 1.0;
            }
            anyhow::Ok(steps / start.elapsed().as_secs_f64())
        };
        let measured = rayon::scope(|_| {
            spell()?;
            let warm = workspace::peak_resident_bytes().unwrap_or(0);
            let steps_per_second =
                (0..SPELLS).try_fold(0.0, |best, _| spell().map(|rate| rate.max(best)))?;
            anyhow::Ok(Measured {
                steps_per_second,
                peak_bytes: [warm, workspace::peak_resident_bytes().unwrap_or(0)],
                settings: String::new(),
            })
        })?;
        println!("{}", json!(measured));
        Ok(())
    }
}

pub(crate) fn run(options: &Options, with_peers: bool) -> Result<()> {
    let columns =
        ["work", "rows a second", "peak MB, early and late", "PyTorch", "peak MB", "ratio"];
    for (title, rows) in [("Networks", &ROWS[..]), ("Image classifiers", &VISION_ROWS)] {
        for row in options.start((title, &columns), rows.to_vec(), |row| row.name) {
            table::try_row(row.name, || {
                race(row, with_peers.then(Python::with_torch).transpose()?)
            })?;
        }
    }
    Ok(())
}

fn race(row: Row, torch: Option<Python>) -> Result<Vec<String>> {
    let (threads, mut own) = (rayon::current_num_threads(), Command::new(env::current_exe()?));
    own.args(["network-step", row.name]).env("RAYON_NUM_THREADS", threads.to_string());
    let own: Measured = workspace::json_from(&mut own)?;
    let rate = |measured: &Measured| {
        let rate = measured.steps_per_second * row.shape[0] as f64;
        format!("{rate:.0$}", usize::from(rate < 100.0))
    };
    let [early, late] = own.peak_bytes.map(|bytes| bytes / 1_000_000);
    let mut cells = vec![row.name.into(), rate(&own), format!("{early}, {late}")];
    if let Some(torch) = torch {
        torch.require(&["torch"])?;
        let race = json!({
            "row": row, "rate": RATE, "momentum": MOMENTUM, "spells": SPELLS, "seconds": SPELL_SECONDS,
        });
        let mut script = torch.script("network_race.py", threads);
        let peer: Measured = workspace::json_from(script.arg(race.to_string()))?;
        cells.extend([
            format!("{} ({})", rate(&peer), peer.settings),
            (peer.peak_bytes[1] / 1_000_000).to_string(),
            format!("{:.2}×", own.steps_per_second / peer.steps_per_second),
        ]);
    }
    Ok(cells)
}
