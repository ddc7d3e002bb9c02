//! A table of any length: eight numbers and two categories, and two classes that depend on some.

use std::fmt::Write;

use anyhow::Result;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::files::{Files, TARGET};

const TEST_ROWS: usize = 20_000;

/// The test rows are the same for every number of training rows.
pub(super) fn files(training_rows: usize) -> Result<Files> {
    Files::new(|part| if part == "test" { table(TEST_ROWS, 0) } else { table(training_rows, 1) })
}

fn table(rows: usize, seed: u64) -> Result<String> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut text = format!("a,b,c,d,e,f,g,h,kind,town,{TARGET}\n");
    for _ in 0..rows {
        let x: [f64; 8] = std::array::from_fn(|_| random.random_range(-2.0..2.0));
        let (kind, town): (u8, u8) = (random.random_range(0..5), random.random_range(0..200));
        let smooth = (2.0 * x[0]).sin() + x[1] * x[2] + (f64::from(kind) - 2.0) * x[3] / 2.0;
        let log_odds = smooth + f64::from(x[4] > 1.0) + f64::from(town).cos();
        let label = if random.random_bool(1.0 / (1.0 + (-log_odds).exp())) { "yes" } else { "no" };
        x.iter().try_for_each(|value| write!(text, "{value:.4},"))?;
        writeln!(text, "kind {kind},town {town},{label}")?;
    }
    Ok(text)
}
