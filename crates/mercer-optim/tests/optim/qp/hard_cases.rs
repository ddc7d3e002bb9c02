//! Problems that trouble other solvers, and bad input.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use mercer_optim::qp::{Constraint, Error, Path, Problem, Proof, Solution, Solver};
use mercer_optim::{Limits, Monitor, Progress, Status};

use super::known::{INFINITY, Known};
use crate::random::distance;

pub(super) fn solve(problem: Result<Problem, Error>) -> Result<Solution, Error> {
    Solver::default().solve(&problem?, &Monitor::default())
}

#[track_caller]
fn assert_solves(problem: Result<Problem, Error>, x: &[f64]) -> Solution {
    let solution = solve(problem).unwrap();
    assert!(solution.status == Status::Optimal && distance(&solution.x, x) <= 1e-9, "{solution:?}");
    solution
}

/// ½‖x − (1, 2)‖², less its constant.
fn bowl() -> Problem {
    Problem::new(2).quadratic(&[[1.0, 0.0], [0.0, 1.0]]).unwrap().linear(&[-1.0, -2.0]).unwrap()
}

#[test]
fn a_narrow_contradiction_is_proved_beside_large_numbers() -> Result<(), Error> {
    let (lower, upper) = ([-INFINITY, 1e-4, 1e6], [0.0, INFINITY, 1e6]);
    let rows = [[1.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    for problem in [bowl(), Problem::new(2)] {
        for count in [2, 3] {
            let solution =
                solve(problem.clone().rows(&rows[..count], &lower[..count], &upper[..count]))?;
            let Some(Proof::Infeasible { y, z }) = solution.proof else { panic!("{solution:?}") };
            assert!(distance(&y[..2], &[1e4, -1e4]) <= 1e-3 && z == [0.0; 2], "{y:?}");
        }
    }
    Ok(())
}

#[test]
fn a_feasible_set_of_one_point_is_solved() -> Result<(), Error> {
    let corner =
        bowl().bounds(&[0.0; 2], &[INFINITY; 2])?.rows(&[[1.0, 1.0]], &[-INFINITY], &[0.0]);
    assert_solves(corner, &[0.0, 0.0]);
    assert_solves(bowl().bounds(&[3.0, -1.0], &[3.0, -1.0]), &[3.0, -1.0]);
    Ok(())
}

#[test]
fn repeated_and_empty_rows_are_solved() {
    let (rows, sides) = ([[1.0, 1.0], [1.0, 1.0], [2.0, 2.0], [0.0, 0.0]], [1.0, 1.0, 2.0, 0.0]);
    assert_solves(bowl().rows(&rows, &sides, &sides), &[0.0, 1.0]);
}

#[test]
fn bounds_that_are_infinite_or_nearly_so_change_nothing() -> Result<(), Error> {
    assert_solves(Ok(bowl()), &[1.0, 2.0]);
    for far in [1e9, 1e19, 1e30, INFINITY] {
        let problem = bowl().bounds(&[-far; 2], &[far, 1.5])?.rows(&[[1.0, 1.0]], &[-far], &[far]);
        assert_solves(problem, &[1.0, 1.5]);
    }
    Ok(())
}

#[test]
fn a_linear_program_ends_at_its_vertex_with_its_prices() -> Result<(), Error> {
    let problem = Problem::new(2).linear(&[-3.0, -5.0])?.bounds(&[0.0; 2], &[4.0, INFINITY])?;
    let problem = problem.rows(&[[0.0, 2.0], [3.0, 2.0]], &[-INFINITY; 2], &[12.0, 18.0]);
    assert!(distance(&assert_solves(problem, &[2.0, 6.0]).y, &[1.5, 1.0]) <= 1e-9);
    Ok(())
}

#[test]
fn a_problem_with_nothing_in_it_is_solved() {
    assert_solves(Ok(Problem::new(0)), &[]);
    assert_solves(Ok(Problem::new(1)), &[0.0]);
}

#[test]
fn a_bound_with_no_multiplier_is_met_exactly() -> Result<(), Error> {
    let problem = Problem::new(2).quadratic(&[[2.0, 0.0], [0.0, 4.0]])?.linear(&[-2.0, 0.0])?;
    let problem = problem.rows(&[[1.0, 1.0]], &[1.0], &[1.0])?.bounds(&[0.0; 2], &[INFINITY; 2]);
    assert!(assert_solves(problem, &[1.0, 0.0]).x[1] >= 0.0);
    Ok(())
}

#[test]
fn a_distant_optimum_is_not_taken_for_none() -> Result<(), Error> {
    let shallow = Problem::new(2).quadratic(&[[1e-12, 0.0], [0.0, 1.0]])?.linear(&[-1.0, 1.0]);
    let narrow = bowl().rows(&[[1.0, -1.0], [1.0, -1.000001]], &[-INFINITY, 1.0], &[0.0, INFINITY]);
    for (problem, first) in [(shallow, 1e12), (narrow, -1e6)] {
        let solution = solve(problem)?;
        assert_eq!(solution.status, Status::Optimal);
        assert!((solution.x[0] / first - 1.0).abs() < 1e-6, "{solution:?}");
    }
    Ok(())
}

#[test]
fn negative_curvature_is_an_error_unless_it_is_rounding() {
    let with =
        |p: [[f64; 2]; 2]| solve(Problem::new(2).quadratic(&p)?.bounds(&[0.0; 2], &[1.0; 2]));
    for p in [[[1.0, 2.0], [2.0, 1.0]], [[0.0, 1.0], [1.0, 0.0]], [[1e6, 0.0], [0.0, -1e-3]]] {
        assert_eq!(with(p), Err(Error::NotConvex));
    }
    assert_eq!(with([[1.0, 1.00001], [1.00001, 1.0]]).unwrap().status, Status::Stationary);
}

#[test]
fn either_triangle_of_p_means_the_whole() {
    for (above, below) in [(1.0, 1.0), (1.0, 0.0), (0.0, 1.0)] {
        let problem = Problem::new(2).quadratic(&[[2.0, above], [below, 2.0]]).unwrap();
        assert_solves(problem.linear(&[-3.0, -3.0]), &[1.0, 1.0]);
    }
    let lopsided = Problem::new(2).quadratic(&[[2.0, 1.0], [0.5, 2.0]]);
    assert_eq!(lopsided, Err(Error::NotSymmetric { row: 1, column: 0 }));
}

#[test]
fn crossed_bounds_are_infeasible_and_named() -> Result<(), Error> {
    let crossed = |problem| solve(problem).map(|solution| (solution.status, solution.proof));
    let proof = |constraint| Ok((Status::Infeasible, Some(Proof::Crossed(constraint))));
    assert_eq!(crossed(bowl().bounds(&[0.0, 1e-4], &[1.0, 0.0])), proof(Constraint::Variable(1)));
    let beyond = bowl().rows(&[[1.0, 1.0]], &[INFINITY], &[INFINITY]);
    assert_eq!(crossed(beyond), proof(Constraint::Row(0)));
    Ok(())
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let message = |result: Result<Problem, Error>| result.unwrap_err().to_string();
    assert_eq!(message(bowl().linear(&[1.0])), "entries of q: expected 2, found 1");
    assert_eq!(message(bowl().rows(&[[1.0]], &[0.0], &[0.0])), "columns of A: expected 2, found 1");
    assert_eq!(message(bowl().linear(&[1.0, f64::NAN])), "q's entry 1 is not a finite number");
    assert_eq!(message(bowl().bounds(&[0.0, f64::NAN], &[1.0; 2])), "a bound of variable 1 is NaN");
    assert!(matches!(bowl().quadratic(&vec![vec![1.0, 0.0], vec![1.0]]), Err(Error::Shape(_))));
    let infinite = bowl().quadratic(&[[1.0, 0.0], [0.0, INFINITY]]);
    assert_eq!(message(infinite), "an entry of P in row 1 is not a finite number");
    let solved = Solver::default().tolerance(0.0).solve(&bowl(), &Monitor::default());
    assert_eq!(solved, Err(Error::Tolerance(0.0)));
}

#[test]
fn numbers_at_the_ends_of_f64_give_the_optimum_or_say_that_they_do_not() -> Result<(), Error> {
    let placed = |a| [(a, 1.0, 1.0), (1.0, a, 1.0), (1.0, 1.0, a), (a, a, a)];
    for (a, b, q) in [1e-300, 1.0, 1e300].into_iter().flat_map(placed) {
        let solution = solve(Problem::new(1).linear(&[q])?.rows(&[[a]], &[b], &[INFINITY]))?;
        let optimum = q * (b / a);
        let is_right = (solution.certificate.objective - optimum).abs() <= 1e-6 * optimum.max(1.0);
        let is_solved = solution.status == Status::Optimal && is_right;
        assert!(is_solved || solution.status == Status::PrecisionLimit, "{a:e} {b:e} {q:e}");
    }
    Ok(())
}

#[test]
fn a_tolerance_below_rounding_ends_at_a_good_point() {
    let known = Known::new(3, 30, 20, 0.5);
    let solution =
        Solver::default().tolerance(1e-300).solve(&known.problem(), &Monitor::default()).unwrap();
    assert_eq!(solution.status, Status::PrecisionLimit);
    assert!((solution.certificate.objective / known.objective(&known.x) - 1.0).abs() < 1e-9);
}

#[test]
fn each_limit_stops_the_solver_and_is_named() {
    let (problem, none) = (Known::new(3, 30, 20, 1.0).problem(), Limits::default());
    let cancel = |now: &Progress| if now.iterations < 2 { Continue(()) } else { Break(()) };
    let mut solver = Solver::default();
    let cramped = Monitor::new(Limits { memory: 100, ..none }, None, 1);
    assert!(matches!(solver.solve(&problem, &cramped), Err(Error::TooLarge(_))));
    for (limits, observer, status) in [
        (Limits { iterations: Some(1), ..none }, None, Status::IterationLimit),
        (Limits { time: Some(Duration::ZERO), ..none }, None, Status::TimeLimit),
        (none, Some(&cancel as _), Status::Cancelled),
    ] {
        let solution = solver.solve(&problem, &Monitor::new(limits, observer, 1));
        assert_eq!(solution.unwrap().status, status);
    }
    assert_eq!(solver.path(), Some(Path::Dense));
}
