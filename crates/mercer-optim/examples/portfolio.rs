//! Markowitz's efficient frontier: the least variance at each expected return, with no short sales
//! and at most half in one asset. Only a bound changes, so one analysis serves every solve.

use mercer_optim::Monitor;
use mercer_optim::qp::{Error, Problem, Solver};

// Made-up yearly figures for bills, bonds, shares and property.
const RETURNS: [f64; 4] = [0.02, 0.04, 0.09, 0.07];
const COVARIANCE: [[f64; 4]; 4] = [
    [0.0001, 0.0002, 0.0000, 0.0001],
    [0.0002, 0.0036, 0.0018, 0.0015],
    [0.0000, 0.0018, 0.0324, 0.0140],
    [0.0001, 0.0015, 0.0140, 0.0196],
];

fn main() -> Result<(), Error> {
    let mut problem = Problem::new(4)
        .quadratic(&COVARIANCE)?
        .rows(&[[1.0; 4], RETURNS], &[1.0, 0.0], &[1.0, f64::INFINITY])?
        .bounds(&[0.0; 4], &[0.5; 4])?;
    let mut solver = Solver::default();
    for wanted in [0.03, 0.045, 0.06, 0.075, 0.09] {
        problem = problem.row_bounds(&[1.0, wanted], &[1.0, f64::INFINITY])?;
        let solution = solver.solve(&problem, &Monitor::default())?;
        if solution.status.is_success() {
            // The objective is half the variance, and a lower bound's multiplier is negative.
            let (risk, slope) = ((2.0 * solution.certificate.objective).sqrt(), -solution.y[1]);
            let (holdings, price) = (solution.x, slope.abs() / risk);
            println!(
                "return {wanted:.3}: risk {risk:.4}, rising at {price:.2}; hold {holdings:.3?}"
            );
        } else {
            println!("return {wanted:.3}: {}, by {:.1?}", solution.status, solution.proof);
        }
    }
    Ok(())
}
