//! Jaynes's die: the distribution of greatest entropy whose mean throw is 4.5.

use mercer_optim::Monitor;
use mercer_optim::convex::{Affine, Error, Program, Residuals};

const FACES: [f64; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
const MEAN: f64 = 4.5;

fn negative_entropy(p: &[f64], gradient: &mut [f64]) -> f64 {
    gradient.iter_mut().zip(p).for_each(|(entry, p)| *entry = p.ln() + 1.0);
    p.iter().map(|p| p * p.ln()).sum()
}

/// The closed form: p ∝ exp(tilt·face), with the tilt found by bisection.
fn gibbs() -> [f64; 6] {
    let tilted = |tilt: f64| {
        let odds = FACES.map(|face| (tilt * face).exp());
        odds.map(|each| each / odds.iter().sum::<f64>())
    };
    let (mut low, mut high) = (-10.0, 10.0);
    for _ in 0..60 {
        let tilt = 0.5 * (low + high);
        let mean: f64 = tilted(tilt).iter().zip(FACES).map(|(p, face)| p * face).sum();
        (low, high) = if mean < MEAN { (tilt, high) } else { (low, tilt) };
    }
    tilted(low)
}

fn main() -> Result<(), Error> {
    let program = Program::minimise(6, negative_entropy)
        .equality(Affine::new([1.0; 6], -1.0))
        .equality(Affine::new(FACES, -MEAN))
        .bounds([0.0; 6], [f64::INFINITY; 6]);
    let solution = program.solve(&[1.0; 6], &Monitor::default())?;
    println!("{} after {} iterations", solution.status, solution.iterations);

    println!("face  solver       closed form");
    for ((face, found), exact) in FACES.iter().zip(&solution.x).zip(gibbs()) {
        println!("{face:<6}{found:<13.9}{exact:.9}");
        assert!((found - exact).abs() < 1e-8);
    }
    let dual = program.dual(&solution.multipliers, &solution.x, &Monitor::default())?;
    println!("primal {:.10}, dual {:.10}", solution.objective, dual.value);
    let Residuals { stationarity, feasibility, complementarity, .. } = solution.residuals;
    println!("KKT residuals {stationarity:.0e}, {feasibility:.0e} and {complementarity:.0e}");
    Ok(())
}
