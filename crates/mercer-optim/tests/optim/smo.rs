//! The solver on problems that are not support vector machines.

use mercer_optim::Status;
use mercer_optim::smo::{Entries, Error, Gram, Problem, Smo, Solution, Variable};

const COUNT: usize = 600;

fn scattered(index: usize) -> f64 {
    (index * 389 % 1009) as f64 / 1009.0
}

fn solve(matrix: &dyn Gram<f64>, variable: impl Fn(usize) -> Variable) -> Result<Solution, Error> {
    let problem =
        Problem { is_convex: true, ..Problem::new(matrix, (0..COUNT).map(variable).collect()) };
    Smo { tolerance: 1e-10, ..Smo::default() }.solve(problem, &Default::default())
}

#[test]
fn projecting_on_the_simplex_matches_the_sorting_method() {
    let identity = Entries::new(COUNT, |i, j| f64::from(i == j));
    let variable = |i| Variable {
        point: i as u32,
        linear: -scattered(i),
        lower: 0.0,
        upper: f64::INFINITY,
        start: 3.0 / COUNT as f64,
    };
    let solution = solve(&identity, variable).unwrap();
    let mut sorted: Vec<f64> = (0..COUNT).map(scattered).collect();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let level = (1..=COUNT)
        .map(|k| (sorted[..k].iter().sum::<f64>() - 3.0) / k as f64)
        .fold(f64::MIN, f64::max);
    assert_eq!(solution.status, Status::Optimal);
    assert!((solution.multiplier - level).abs() < 1e-9);
    assert!(
        solution
            .beta
            .iter()
            .enumerate()
            .all(|(i, beta)| (beta - (scattered(i) - level).max(0.0)).abs() < 1e-9)
    );
}

#[test]
fn a_warm_start_at_the_solution_takes_no_step() {
    let matrix = Entries::new(COUNT, |i, j| (-30.0 * (scattered(i) - scattered(j)).abs()).exp());
    let variable = |i, start| Variable {
        point: i as u32,
        linear: scattered(7 * i * i),
        lower: -1.0,
        upper: 1.0,
        start,
    };
    let cold = solve(&matrix, |i| variable(i, 0.0)).unwrap();
    let warm = solve(&matrix, |i| variable(i, cold.beta[i])).unwrap();
    assert!(cold.iterations > 100);
    assert_eq!((warm.status, warm.iterations, warm.beta), (Status::Optimal, 0, cold.beta));
}

#[test]
fn an_objective_with_no_lower_bound_is_not_called_solved() {
    let variable = |i| Variable {
        point: i as u32,
        linear: scattered(i * i),
        lower: f64::NEG_INFINITY,
        upper: f64::INFINITY,
        start: 0.0,
    };
    let status =
        solve(&Entries::new(COUNT, |i, j| scattered(i) * scattered(j)), variable).unwrap().status;
    assert!(matches!(status, Status::Infeasible | Status::PrecisionLimit));
}

#[test]
fn a_start_outside_the_box_is_refused() {
    let variable = |i| Variable {
        point: 0,
        linear: 0.0,
        lower: 0.0,
        upper: 1.0,
        start: if i == 4 { 2.0 } else { 0.0 },
    };
    assert_eq!(solve(&Entries::new(COUNT, |_, _| 1.0), variable).unwrap_err(), Error::Variable(4));
}
