//! Each of LIBLINEAR's solvers on each set: the rows, and their table.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use mercer_libsvm::liblinear::Solver;

use super::race::{Run, Track};
use super::{generated, judge, write_text};
use crate::bench::Options;
use crate::data::{Data, read_libsvm};
use crate::libsvm::{Folder, Side};
use crate::python::Python;
use crate::stopwatch::Time;
use crate::table;

const TITLE: &str = "Linear models";
const EVERY: &[i32] = &[0, 1, 2, 3, 4, 5, 6, 7, 11, 12, 13, 21];

/// A name, its file, its solvers, and those that `--full` adds.
type Set = (&'static str, Option<&'static str>, &'static [i32], &'static [i32]);

const SETS: [Set; 4] = [
    ("a9a", Some("a9a"), EVERY, &[]),
    ("w7a", Some("w7a"), EVERY, &[]),
    ("sector", Some("sector.scale"), &[1, 3, 4, 7], &[0, 2, 5, 6]),
    ("million", None, &[0, 1, 6], &[2, 3, 4, 5, 7, 11, 12, 13, 21]),
];

const COLUMNS: [&str; 10] = [
    "row",
    "-e",
    "objective",
    "less LIBLINEAR's",
    "fit",
    "LIBLINEAR",
    "ratio",
    "command",
    "LIBLINEAR",
    "ratio",
];

pub(crate) fn run(options: &Options, data: &Data, python: Option<&Python>) -> Result<()> {
    table::start(TITLE, &COLUMNS);
    if !options.full {
        table::mark_partial(TITLE);
    }
    for (set, file, solvers, more) in SETS {
        let more = if options.full { more } else { &[] };
        let is_wanted = |solver: &Solver| [solvers, more].concat().contains(&solver.number);
        let named = |solver: Solver| (format!("linear-{set}-s{:02}", solver.number), solver);
        let rows = Solver::ALL.into_iter().filter(is_wanted).map(named).collect();
        let rows = options.select(TITLE, rows, |row: &(String, Solver)| &row.0);
        if !rows.is_empty() {
            let file = || file.map(|file| data.svm_file(file)).transpose();
            table::or_skip(&format!("linear-{set}"), || race(file()?, rows, python))?;
        }
    }
    Ok(())
}

/// With no file, the rows are generated.
fn race(file: Option<PathBuf>, rows: Vec<(String, Solver)>, python: Option<&Python>) -> Result<()> {
    if let Some(python) = python {
        python.require(&["liblinear-official"])?;
        Side::Original.path("liblinear-train")?;
    }
    let folder = Folder::with(&[])?;
    let path = folder.path().join("data");
    match file {
        Some(file) => write_text(&read_libsvm(&file)?, &path)?,
        None => generated::write(1_000_000, &path)?,
    }
    // Or the first model to be saved would wait for these bytes to reach the disk.
    fs::File::open(&path)?.sync_all()?;
    let track = Track { rows: read_libsvm(&path)?, folder };
    let solvers: Vec<_> = rows.iter().map(|row| row.1).collect();
    let peers = python.map(|python| track.peers(python, &solvers)).transpose()?;
    for (number, (name, solver)) in rows.into_iter().enumerate() {
        let theirs = peers.as_ref().map(|peers| &peers[number]);
        let (epsilon, ours) = track.ours(solver, theirs).context(name.clone())?;
        table::row(&cells(name, epsilon, &ours, theirs));
    }
    Ok(())
}

fn cells(name: String, epsilon: Option<f64>, ours: &Run, theirs: Option<&Run>) -> Vec<String> {
    let epsilon = epsilon.map_or("default".into(), |epsilon| format!("{epsilon:.0e}"));
    let excess = theirs.map(|theirs| judge::excess(ours.objective, theirs.objective));
    let excess = excess.map(|excess| format!("{excess:+.0e}")).unwrap_or_default();
    let mut cells = vec![name, epsilon, format!("{:.2}", ours.objective), excess];
    for job in [|run: &Run| -> Time { run.fit }, |run: &Run| run.command] {
        let (ours, theirs) = (job(ours), theirs.map(job));
        let ratio = theirs.map(|theirs| format!("{:.1}×", theirs.seconds / ours.seconds));
        let theirs = theirs.map(|theirs| theirs.to_string());
        cells.extend([ours.to_string(), theirs.unwrap_or_default(), ratio.unwrap_or_default()]);
    }
    cells
}
