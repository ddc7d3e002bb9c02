//! Reading generated CSV files of 100 MB to 1 GB into typed columns, beside `pandas.read_csv`.

use std::env;
use std::fs::File;
use std::io::{BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use mercer_io::table::{Dialect, TableReader};
use mercer_table::{Choices, TableBuilder};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::bench::Options;
use crate::python::Python;
use crate::stopwatch::{RULE, Time};
use crate::{table, workspace};

type Cell = fn(usize, &mut Xoshiro256PlusPlus) -> String;

const SETS: [(&str, Cell); 2] = [("csv-numbers", number), ("csv-mixed", mixed)];
const COLUMNS: usize = 20;
const MEGABYTES: [u64; 3] = [100, 300, 1000];

fn number(_: usize, random: &mut Xoshiro256PlusPlus) -> String {
    format!("{:.5}", random.random_range(-100.0..100.0))
}

/// Counts, amounts with gaps, categories, quoted ones, and a date.
fn mixed(column: usize, random: &mut Xoshiro256PlusPlus) -> String {
    let mut below = |limit: u32| random.random_range(0..limit);
    match column % 5 {
        _ if column == 0 => format!("20{:02}-{:02}-{:02}", below(25), 1 + below(12), 1 + below(28)),
        _ if column == 1 => format!("\"Town {}, North\"", below(300)),
        0 | 1 => below(100_000).to_string(),
        2 if below(20) == 0 => String::new(),
        2 => format!("{}.{:02}", below(1000), below(100)),
        _ => format!("category-{}", below(12)),
    }
}

#[derive(Serialize, Deserialize)]
struct Outcome {
    seconds: f64,
    rows: usize,
    peak_bytes: Option<usize>,
}

impl Outcome {
    fn cells(&self) -> [String; 2] {
        let peak = self.peak_bytes.map_or("unknown".into(), table::megabytes);
        [Time::exact(self.seconds).to_string(), peak]
    }
}

#[derive(clap::Args)]
pub(crate) struct Step {
    file: PathBuf,
    threads: usize,
}

impl Step {
    pub(crate) fn run(&self) -> Result<()> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads).build_global()?;
        let (time, rows) = RULE.best(|| {
            let (file, choices) = (File::open(&self.file)?, Choices::default());
            let mut reader = TableReader::from_text(file, "csv", &Dialect::default())?;
            let mut builder = TableBuilder::new(&reader.read_batch(0)?, &choices)?;
            reader.read_into(&mut builder)?;
            Ok(builder.finish()?.rows())
        })?;
        let peak_bytes = workspace::peak_resident_bytes();
        println!("{}", json!(Outcome { seconds: time.seconds, rows, peak_bytes }));
        Ok(())
    }
}

pub(crate) fn run(options: &Options, python: Option<&Python>) -> Result<()> {
    let peers = ["pandas", "memory", "ratio", "with pyarrow", "memory", "ratio"];
    let columns = [&["set", "size", "Mercer", "memory"], &peers[..]].concat();
    for (name, cell) in options.start(("Reading CSV", &columns), SETS.into(), |set| set.0) {
        let require = || python.map(|python| python.require(&["pandas", "pyarrow"])).transpose();
        if table::or_skip(name, require)?.is_none() {
            continue;
        }
        let (file, mut random) =
            (tempfile::NamedTempFile::new()?, Xoshiro256PlusPlus::seed_from_u64(0));
        let mut sink = BufWriter::new(file.as_file());
        writeln!(sink, "{}", Vec::from_iter((0..COLUMNS).map(|at| format!("x{at}"))).join(","))?;
        for megabytes in MEGABYTES {
            // Asking for the position also flushes.
            while sink.stream_position()? < megabytes * 1_000_000 {
                for _ in 0..1000 {
                    writeln!(
                        sink,
                        "{}",
                        Vec::from_iter((0..COLUMNS).map(|at| cell(at, &mut random))).join(",")
                    )?;
                }
            }
            table::row(
                &[vec![name.into(), format!("{megabytes} MB")], race(file.path(), python)?]
                    .concat(),
            );
        }
    }
    Ok(())
}

fn race(file: &Path, python: Option<&Python>) -> Result<Vec<String>> {
    let threads = rayon::current_num_threads();
    let mut step = Command::new(env::current_exe()?);
    let ours: Outcome =
        workspace::json_from(step.arg("table-step").arg(file).arg(threads.to_string()))?;
    let mut cells = Vec::from(ours.cells());
    for (python, engine) in
        python.into_iter().flat_map(|python| [(python, "c"), (python, "pyarrow")])
    {
        let mut script = python.script("csv_race.py", threads);
        let theirs: Outcome =
            workspace::json_from(script.arg(file).arg(engine).arg(json!(RULE).to_string()))?;
        ensure!(
            theirs.rows == ours.rows,
            "pandas read {} rows, and Mercer {}",
            theirs.rows,
            ours.rows
        );
        cells.extend(theirs.cells());
        cells.push(format!("{:.1}×", theirs.seconds / ours.seconds));
    }
    Ok(cells)
}
