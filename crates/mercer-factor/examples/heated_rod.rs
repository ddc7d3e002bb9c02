//! Steps the heat equation on a rod: one analysis and one factorisation serve every step.

use mercer_factor::Ldlt;

const POINTS: usize = 11;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A backward step solves (I + L)u = u₀, where L is the matrix of second differences.
    let neighbours: Vec<_> = (1..POINTS as u32).map(|point| [point, point - 1]).collect();
    let mut factors = Ldlt::analyse(POINTS, POINTS, &neighbours, usize::MAX)?;
    factors.set_off_diagonal(&[-1.0; POINTS - 1]);
    factors.factor(&[3.0; POINTS])?;

    let mut heat = [0.0; POINTS];
    heat[POINTS / 2] = 100.0;
    for _ in 0..5 {
        factors.solve(&mut heat);
        println!("{heat:4.1?}");
    }
    Ok(())
}
