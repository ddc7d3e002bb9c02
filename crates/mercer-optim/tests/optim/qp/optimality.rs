//! `optimal` means that the objective is right, whatever the bounds and however flat it is.

use mercer_optim::Status;
use mercer_optim::qp::{Error, Problem, Solution};

use super::hard_cases::solve;
use super::known::INFINITY;

#[track_caller]
fn assert_optimum(problem: Result<Problem, Error>, optimum: f64) -> Solution {
    let solution = solve(problem).unwrap();
    let (certificate, allowed) = (solution.certificate, 2e-7 * optimum.abs().max(1.0));
    assert_eq!(solution.status, Status::Optimal, "{solution:?}");
    assert!((certificate.objective - optimum).abs() <= allowed, "{solution:?}");
    assert!(certificate.duality_gap.abs() <= allowed, "{solution:?}");
    solution
}

#[test]
fn least_squares_with_more_unknowns_than_rows_ignore_far_bounds() -> Result<(), Error> {
    // A = [[−2, −1, 1], [2, −3, 3]] and b = (−9, −11), so the optimum is −½‖b‖².
    let p = [[8.0, -4.0, 4.0], [-4.0, 10.0, -10.0], [4.0, -10.0, 10.0]];
    let squares = Problem::new(3).quadratic(&p)?.linear(&[4.0, -42.0, 42.0])?;
    let rank_one = Problem::new(2).quadratic(&[[9.0, 3.0], [3.0, 1.0]])?.linear(&[30.0, 10.0])?;
    let with_rows =
        Problem::new(2).quadratic(&[[1.0, 3.0], [3.0, 9.0]])?.linear(&[-12.0, -36.0])?;
    let with_rows = with_rows.rows(&[[0.0, 0.0], [3.0, -2.0]], &[-INFINITY; 2], &[7.0, -4.0])?;
    for far in [1e6, 1e9, 1e12, 1e15, INFINITY] {
        let solution = assert_optimum(squares.clone().bounds(&[0.0, 0.0, -far], &[far; 3]), -101.0);
        assert!((solution.x[0] - 2.0).abs() < 1e-7);
        assert_optimum(rank_one.clone().bounds(&[-far, 0.0], &[far; 2]), -50.0);
        assert_optimum(with_rows.clone().bounds(&[-far; 2], &[far; 2]), -72.0);
    }
    Ok(())
}

#[test]
fn a_slight_slope_adds_up_over_a_long_way() -> Result<(), Error> {
    let problem = Problem::new(2).quadratic(&[[2.0, 0.0], [0.0, 0.0]])?.linear(&[-2.0, -1e-10])?;
    assert_optimum(problem.clone().bounds(&[0.0; 2], &[5.0, 1e12]), -101.0);
    assert_ne!(solve(problem.bounds(&[0.0; 2], &[5.0, INFINITY]))?.status, Status::Optimal);
    Ok(())
}

#[test]
fn an_objective_is_right_where_its_terms_cancel() -> Result<(), Error> {
    // (x − y)², with x held at 10⁸ and y at least 3 above that.
    let apart = Problem::new(2).quadratic(&[[2.0, -2.0], [-2.0, 2.0]])?;
    assert_optimum(apart.bounds(&[1e8, 1e8 + 3.0], &[1e8, INFINITY]), 9.0);
    // The length of a job, between Unix times.
    let job = Problem::new(2).linear(&[-1.0, 1.0])?.rows(&[[-1.0, 1.0]], &[90.0], &[INFINITY])?;
    assert_optimum(job.bounds(&[1.7e9; 2], &[1.8e9; 2]), 90.0);
    // (x − 10⁶)², with its constant.
    assert_optimum(Problem::new(1).quadratic(&[[2.0]])?.linear(&[-2e6])?.constant(1e12), 0.0);
    Ok(())
}

#[test]
fn slightly_negative_curvature_is_optimal_only_where_the_gap_covers_it() -> Result<(), Error> {
    let with = |excess: f64, reach: f64| {
        let problem = Problem::new(2).quadratic(&[[1.0, 1.0 + excess], [1.0 + excess, 1.0]])?;
        solve(problem.bounds(&[-reach; 2], &[reach; 2]))
    };
    for reach in [1000.0, INFINITY] {
        // (1000, −1000) gives −40.
        let solution = with(4e-5, reach)?;
        assert_eq!(solution.status, Status::Stationary);
        assert!(solution.certificate.dual_objective <= -40.0);
    }
    assert_eq!(with(1e-11, 1.0)?.status, Status::Optimal);
    assert_eq!(with(1e-11, 1e6)?.status, Status::Stationary);
    // This curvature passes for rounding, but at (10⁶, −10⁶) it makes ½xᵀPx = −0.01.
    let problem = Problem::new(2).quadratic(&[[1.0, 1.0 + 1e-14], [1.0 + 1e-14, 1.0]])?;
    let solution = solve(problem.linear(&[-1e-3, 0.0])?.bounds(&[0.0, -2e6], &[1e6, 0.0]))?;
    assert!(solution.status == Status::Stationary && solution.certificate.duality_gap >= 0.01);
    Ok(())
}
