//! The solver on problems that are not support vector machines.

use mercer_optim::Status;
use mercer_optim::smo::{Entries, Error, Gram, Problem, Smo, Solution, Variable};

const COUNT: usize = 600;

fn scattered(index: usize) -> f64 {
    (index * 389 % 1009) as f64 / 1009.0
}

/// `variable` gives each one's linear term, lower bound, upper bound and start.
fn solve(matrix: &dyn Gram<f64>, variable: impl Fn(usize) -> [f64; 4]) -> Result<Solution, Error> {
    let variables = (0..COUNT as u32).map(|point| {
        let [linear, lower, upper, start] = variable(point as usize);
        Variable { point, linear, lower, upper, start }
    });
    let problem = Problem { is_convex: true, ..Problem::new(matrix, variables.collect()) };
    Smo { tolerance: 1e-10, ..Smo::default() }.solve(problem, &Default::default())
}

#[test]
fn projecting_on_the_simplex_matches_the_sorting_method() {
    let identity = Entries::new(COUNT, |i, j| f64::from(i == j));
    let variable = |i| [-scattered(i), 0.0, f64::INFINITY, 3.0 / COUNT as f64];
    let solution = solve(&identity, variable).unwrap();
    let mut sorted: Vec<f64> = (0..COUNT).map(scattered).collect();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let level = (1..=COUNT)
        .map(|k| (sorted[..k].iter().sum::<f64>() - 3.0) / k as f64)
        .fold(f64::MIN, f64::max);
    assert_eq!(solution.status, Status::Optimal);
    assert!((solution.multiplier - level).abs() < 1e-9);
    let is_projected = |i: usize| (solution.beta[i] - (scattered(i) - level).max(0.0)).abs() < 1e-9;
    assert!((0..COUNT).all(is_projected));
}

#[test]
fn a_warm_start_at_the_solution_takes_no_step() {
    let matrix = Entries::new(COUNT, |i, j| (-30.0 * (scattered(i) - scattered(j)).abs()).exp());
    let variable = |i, start| [scattered(7 * i * i), -1.0, 1.0, start];
    let cold = solve(&matrix, |i| variable(i, 0.0)).unwrap();
    let warm = solve(&matrix, |i| variable(i, cold.beta[i])).unwrap();
    assert!(cold.iterations > 100);
    assert_eq!((warm.status, warm.iterations, warm.beta), (Status::Optimal, 0, cold.beta));
}

#[test]
fn an_objective_with_no_lower_bound_is_not_called_solved() {
    let variable = |i| [scattered(i * i), f64::NEG_INFINITY, f64::INFINITY, 0.0];
    let status =
        solve(&Entries::new(COUNT, |i, j| scattered(i) * scattered(j)), variable).unwrap().status;
    assert!(matches!(status, Status::Infeasible | Status::PrecisionLimit));
}

#[test]
fn a_start_outside_the_box_is_refused() {
    let variable = |i| [0.0, 0.0, 1.0, if i == 4 { 2.0 } else { 0.0 }];
    assert_eq!(solve(&Entries::new(COUNT, |_, _| 1.0), variable).unwrap_err(), Error::Variable(4));
}
