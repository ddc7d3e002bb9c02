//! With no flag but the target, `mercer tune` beats CatBoost's published errors.

use anyhow::{Context, Result, ensure};

use super::files::Files;
use super::run::{self, Run};
use super::scores::geometric_mean;
use super::sets::{SPECIAL, Set, TWELVE};
use crate::conformance::Checks;
use crate::data::Data;

/// The others wait for `--full`.
const QUICK: [&str; 2] = ["concrete", "credit"];
/// The most error over CatBoost's: on any table, and in the geometric mean.
const MOST_RATIO: f64 = 1.10;
const MOST_MEAN_RATIO: f64 = 0.97;
const MOST_BYTES: usize = 2_000_000_000;

pub(crate) fn run(checks: &mut Checks, data: &Data) {
    let (is_full, mut ratios) = (checks.is_full(), Vec::new());
    for set in TWELVE.iter().filter(|set| is_full || QUICK.contains(&set.name)) {
        checks.check(&format!("auto-{}", set.name), || {
            let scores = tuned(set, data)?.scores;
            let ratio = scores.error / set.reference;
            ratios.push(ratio);
            let mut measured = format!("{ratio:.3} of CatBoost's error");
            ensure!(ratio <= MOST_RATIO, "{measured}");
            if let Some(coverage) = scores.coverage {
                measured += &format!(", and {coverage:.3} of the rows within 90% intervals");
                ensure!((0.87..=0.93).contains(&coverage), "{measured}");
            }
            Ok(measured)
        });
    }
    if !is_full {
        return;
    }
    checks.check("auto-twelve", || {
        ensure!(ratios.len() == TWELVE.len(), "it needs all the twelve: filter by auto-");
        let mean = geometric_mean(ratios.into_iter()).context("no table ran")?;
        let measured = format!("{mean:.3} of CatBoost's error, in the geometric mean");
        ensure!(mean <= MOST_MEAN_RATIO, "{measured}");
        Ok(measured)
    });
    for set in &SPECIAL {
        checks.check(&format!("auto-{}", set.name), || {
            let error = tuned(set, data)?.scores.error;
            let measured = format!("{} is {error:.4}", set.measure.name());
            ensure!(error <= set.reference, "{measured}, over {}", set.reference);
            Ok(measured)
        });
    }
}

fn tuned(set: &Set, data: &Data) -> Result<Run> {
    let run = run::mercer(&Files::of(set, data)?, set.measure)?;
    let bytes = run.usage.peak_bytes.unwrap_or(0);
    ensure!(bytes < MOST_BYTES, "it took {bytes} bytes of memory");
    Ok(run)
}
