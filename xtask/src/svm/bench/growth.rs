//! How time and peak memory grow with the number of rows, under a memory limit.

use std::env;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::generated::{GAMMA, Ring};
use crate::bench::Options;
use crate::stopwatch::Time;
use crate::svm::problem::Settings;
use crate::table::{self, megabytes};
use crate::workspace;

const SIZES: [usize; 4] = [50_000, 100_000, 200_000, 500_000];
/// Only wide rows are worth caching, so only they put the memory limit to the test.
const WIDTHS: [(&str, usize); 2] = [("narrow", 16), ("wide", 160)];
const MEMORY_LIMIT: usize = 1 << 30;

#[derive(clap::Args)]
pub(crate) struct Step {
    rows: usize,
    features: usize,
    threads: usize,
}

#[derive(Serialize, Deserialize)]
struct Outcome {
    seconds: f64,
    support_vectors: usize,
    accuracy: f64,
    peak_bytes: Option<usize>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let mut within_budget = true;
    for (name, features) in options.select("Growth", WIDTHS.to_vec(), |width| width.0) {
        table::start(
            &format!("Growth, {name}"),
            &["rows", "fit", "support vectors", "accuracy", "peak memory", "budget"],
        );
        let mut seconds = Vec::new();
        for rows in SIZES {
            let step = Step { rows, features, threads: rayon::current_num_threads() };
            let outcome = step.in_child()?;
            let budget = step.budget(outcome.support_vectors);
            let share = 100.0 * outcome.support_vectors as f64 / rows as f64;
            table::row(&[
                rows.to_string(),
                Time::exact(outcome.seconds).to_string(),
                format!("{} ({share:.1}%)", outcome.support_vectors),
                format!("{:.4}", outcome.accuracy),
                outcome.peak_bytes.map_or("unknown".to_owned(), megabytes),
                megabytes(budget),
            ]);
            within_budget &= outcome.peak_bytes.is_none_or(|peak| peak <= budget);
            seconds.push(outcome.seconds);
        }
        let last = SIZES.len() - 1;
        let exponent = (seconds[last] / seconds[0]).log(SIZES[last] as f64 / SIZES[0] as f64);
        println!("\nTime grows as rows^{exponent:.2}.");
    }
    ensure!(within_budget, "peak memory went over its budget");
    Ok(())
}

impl Step {
    fn in_child(&self) -> Result<Outcome> {
        let numbers = [self.rows, self.features, self.threads].map(|number| number.to_string());
        workspace::json_from(Command::new(env::current_exe()?).arg("growth-step").args(numbers))
    }

    /// The child's side of [`in_child`](Self::in_child).
    pub(crate) fn run(&self) -> Result<()> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads).build_global()?;
        let split = Ring { rows: self.rows, features: self.features, classes: 2 }.split(5000);
        let mut settings = Settings::rbf(1.0, GAMMA);
        settings.limits.memory = MEMORY_LIMIT;

        let start = Instant::now();
        let (model, report) = settings.fit(&split.train)?;
        let seconds = start.elapsed().as_secs_f64();
        ensure!(report.status.is_success(), "Mercer stopped short: {}", report.status);
        let outcome = Outcome {
            seconds,
            support_vectors: model.support_vectors(),
            accuracy: settings.score(&model.predict(&split.test)?, &split.test.y),
            peak_bytes: workspace::peak_resident_bytes(),
        };
        println!("{}", serde_json::to_string(&outcome)?);
        Ok(())
    }

    /// The input, one packed copy, eight numbers a row, the model, the limit and 64 MB.
    fn budget(&self, support_vectors: usize) -> usize {
        let (row, number) = (self.features * size_of::<f32>(), size_of::<f64>());
        let model = support_vectors * (row + 2 * number);
        self.rows * (2 * row + 8 * number) + model + MEMORY_LIMIT + 64_000_000
    }
}
