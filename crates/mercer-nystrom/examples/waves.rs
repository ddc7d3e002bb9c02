//! Learns a noisy wave in 30 columns: `cargo run --release --example waves -- ROWS LANDMARKS`.

use std::error::Error;

use mercer_nystrom::{KernelRidge, Rbf};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |at, default| std::env::args().nth(at).map_or(Ok(default), |it| it.parse());
    let (rows, landmarks) = (argument(1, 15_000)?, argument(2, 2000)?);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut draw = || random.random_range(-1.0..1.0);
    let x: Vec<[f64; 30]> = (0..rows + 500).map(|_| std::array::from_fn(|_| draw())).collect();
    let wave = |x: &[f64; 30]| (x[0] + x[1]).sin() + x[2] * x[3];
    let y: Vec<f64> = x[..rows].iter().map(|x| wave(x) + 0.3 * draw()).collect();

    let ridge = KernelRidge::new(Rbf::new(0.03)).lambda(0.03).landmarks(landmarks);
    let fit = ridge.fit(&x[..rows], &y)?;
    let predictions = fit.model.predict(&x[rows..])?;
    let errors = predictions.iter().zip(&x[rows..]).map(|(said, x)| (said - wave(x)).powi(2));
    println!("{:#?}\nRMSE at new rows: {:.3}", fit.report, (errors.sum::<f64>() / 500.0).sqrt());
    Ok(())
}
