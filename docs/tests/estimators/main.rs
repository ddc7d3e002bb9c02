//! What every model shares, tested across the model crates.

mod input;
mod validation;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Points of three features, labelled by a plane that few of them lie near.
fn points(count: usize) -> (Vec<Vec<f64>>, Vec<bool>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let side = |row: &[f64]| row[0] - 2.0 * row[1] + 0.5 * row[2];
    let rows = std::iter::repeat_with(|| [(); 3].map(|()| random.random_range(-1.0..1.0)).to_vec());
    let rows: Vec<_> = rows.filter(|row| side(row).abs() > 0.1).take(count).collect();
    let labels = rows.iter().map(|row| side(row) > 0.0).collect();
    (rows, labels)
}
