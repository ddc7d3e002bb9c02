//! Races the descent methods on a logistic regression whose features differ in scale.

use mercer_optim::descent::{Adam, Batches, Decay, Descent, Error, Schedule, Sgd, check_gradient};
use mercer_optim::{Limits, Monitor};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const ROWS: usize = 2000;
const SCALES: [f64; 4] = [0.5, 1.0, 1.0, 3.0];
const WEIGHTS: [f64; 4] = [2.0, -1.0, 1.5, 0.5];

fn dot(x: &[f64], z: &[f64]) -> f64 {
    x.iter().zip(z).map(|(x, z)| x * z).sum()
}

fn main() -> Result<(), Error> {
    // Each row is multiplied by its label, ±1.
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut draw = |_| {
        let row = SCALES.map(|scale| scale * random.random_range(-1.0..1.0));
        let is_positive = random.random_bool(1.0 / (1.0 + (-dot(&row, &WEIGHTS)).exp()));
        row.map(|value| if is_positive { value } else { -value })
    };
    let rows: Vec<[f64; 4]> = (0..ROWS).map(&mut draw).collect();

    let loss = |weights: &[f64], batch: &[usize], gradient: &mut [f64]| {
        let (share, mut mean) = (1.0 / batch.len() as f64, 0.0);
        for row in batch.iter().map(|&index| &rows[index]) {
            let margin = dot(row, weights);
            mean += share * (-margin).exp().ln_1p();
            for (entry, value) in gradient.iter_mut().zip(row) {
                *entry -= share * value / (1.0 + margin.exp());
            }
        }
        mean
    };
    assert_eq!(check_gradient(|x, gradient| loss(x, &[0, 1, 2], gradient), &[0.3; 4])?, []);

    let cosine =
        |peak| Schedule { peak, warm_up: 0, decay: Decay::Cosine { steps: 4000, floor: 0.0 } };
    println!("{:<18}{:<17}{:>6}{:>12}{:>11}", "method", "status", "passes", "loss", "violation");
    for (name, descent, size) in [
        ("fixed step", Descent::scheduled(Sgd::default(), 2.0), ROWS),
        ("momentum", Descent::scheduled(Sgd::momentum(0.9), 2.0), ROWS),
        ("Nesterov", Descent::scheduled(Sgd::nesterov(0.9), 2.0), ROWS),
        ("line search", Descent::line_search(), ROWS),
        ("L-BFGS", Descent::lbfgs(10), ROWS),
        ("stochastic", Descent::scheduled(Sgd::default(), cosine(2.0)), 100),
        ("stochastic, Adam", Descent::scheduled(Adam::default(), cosine(0.1)), 100),
    ] {
        let monitor = Monitor::new(Limits { iterations: Some(200), ..Limits::default() }, None, 1);
        let batches = Batches { terms: ROWS, size, seed: 0 };
        let end = descent.minimise_mean(loss, batches, &[0.0; 4], &monitor)?;
        let (status, passes) = (end.status, end.iterations);
        println!("{name:<18}{status:<17}{passes:>6}{:>12.8}{:>11.1e}", end.value, end.violation);
    }
    Ok(())
}
