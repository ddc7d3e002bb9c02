//! `optimal` is a proof: planted optima, judged in exact arithmetic.

use mercer_optim::convex::{Affine, Program, WithHessian};
use mercer_optim::{Monitor, Status};

use super::known::Known;
use crate::descent::limited;
use crate::random::config;

/// The error that is allowed in an objective and in a constraint.
const TOLERANCE: f64 = 1e-6;

/// Gives a status, an objective and x.
type Solve = fn(&Known, &Monitor<'_>) -> (Status, f64, Vec<f64>);

const QP: Solve = |known, monitor| {
    let solution = known.solve_under(monitor);
    (solution.status, solution.certificate.objective, solution.x)
};
const CONVEX: Solve = |known, monitor| as_convex(known, true, monitor);
const DIFFERENCES: Solve = |known, monitor| as_convex(known, false, monitor);

fn as_convex(known: &Known, has_hessian: bool, monitor: &Monitor<'_>) -> (Status, f64, Vec<f64>) {
    let value = |x: &[f64], gradient: &mut [f64]| {
        gradient.copy_from_slice(&known.curvature(x));
        gradient.iter_mut().zip(&known.q).for_each(|(entry, q)| *entry += q);
        known.objective(x)
    };
    let hessian = |_: &[f64], hessian: &mut [f64]| hessian.copy_from_slice(&known.p.concat());
    let size = known.x.len();
    let (lower, upper): (Vec<_>, Vec<_>) = known.bounds[..size].iter().copied().unzip();
    let mut program = match has_hessian {
        true => Program::minimise(size, WithHessian(value, hessian)),
        false => Program::minimise(size, value),
    };
    for (row, &(lower, upper)) in known.lines.iter().zip(&known.bounds).skip(size) {
        for (sign, bound) in [(-1.0, lower), (1.0, upper)] {
            let side = Affine::new(Vec::from_iter(row.iter().map(|a| sign * a)), -sign * bound);
            if lower == upper && sign > 0.0 {
                program = program.equality(side);
            } else if lower < upper && bound.is_finite() {
                program = program.inequality(side);
            }
        }
    }
    let solution = program.bounds(lower, upper).solve(&vec![0.0; size], monitor).unwrap();
    (solution.status, solution.objective, solution.x)
}

/// The share that are solved, of so many `times` the usual cases. Fails on any false claim.
fn share_solved(times: u32, plant: fn(u64) -> Known, solve: Solve) -> f64 {
    let count = times * config().cases;
    let is_solved = |&seed: &u64| {
        let known = plant(seed);
        let (status, objective, x) = solve(&known, &Monitor::default());
        let optimum = known.exact_objective(&known.x);
        assert!(!matches!(status, Status::Infeasible | Status::Unbounded), "{seed}: {status}");
        if status != Status::Optimal {
            return false;
        }
        // A flat objective is held to its own size.
        let terms = known.q.iter().zip(&known.x).map(|(q, x)| q.abs() * x.abs().max(1.0));
        let least = Some(terms.sum::<f64>()).filter(|&sum| sum > 0.0).unwrap_or(1.0).min(1.0);
        for found in [objective, known.exact_objective(&x)] {
            let error = (found - optimum).abs() / optimum.abs().max(least);
            assert!(error <= TOLERANCE, "{seed}: {found} is not {optimum}");
        }
        // An optimum that lies far out has only so many digits.
        let rounding = 1e-14 * known.x.iter().map(|x| x.abs()).sum::<f64>();
        assert!(known.exact_violation(&x) <= TOLERANCE + rounding, "{seed}: {x:?} is not feasible");
        true
    };
    let solved = (0..count.into()).filter(is_solved).count();
    println!("{solved} of {count} solved");
    solved as f64 / f64::from(count)
}

#[test]
fn far_bounds_never_make_a_solver_wrongly_optimal_and_seldom_stop_it() {
    let plant = |seed| Known::planted(seed).in_binary_units(seed).with_far_bounds(seed);
    assert!(share_solved(20, plant, QP) >= 0.99);
    assert!(share_solved(4, plant, CONVEX) >= 0.98);
}

#[test]
fn a_slight_slope_is_followed_to_its_bound_or_the_status_is_not_optimal() {
    let plant = |seed| Known::planted(seed).with_slight_slope(seed, false);
    assert!(share_solved(2, plant, QP) >= 0.9);
    assert!(share_solved(1, plant, CONVEX) >= 0.9);
}

/// Far along the direction, `f64` often cannot resolve the objective.
#[test]
fn a_slight_slope_along_a_singular_hessians_flat_direction_gets_no_false_status() {
    let plant = |seed| Known::planted(seed).with_slight_slope(seed, true);
    assert!(share_solved(2, plant, QP) >= 0.75);
    assert!(share_solved(2, plant, CONVEX) >= 0.3);
    assert!(share_solved(1, plant, DIFFERENCES) >= 0.3);
}

#[test]
fn a_problem_that_falls_slightly_and_without_end_is_never_optimal() {
    for seed in 0..u64::from(2 * config().cases) {
        // Down to what each can tell from rounding. The convex solver has only `f64` gradients.
        for (name, solve, halvings) in [("QP", QP, seed % 10), ("convex", CONVEX, seed % 7)] {
            let known = Known::planted(seed).opened(0.5_f64.powi(22 + halvings as i32));
            let status = solve(&known, &Monitor::default()).0;
            assert!(!status.is_success() && status != Status::Infeasible, "{name}, {seed}");
        }
    }
}

#[test]
fn more_steps_never_raise_the_objective_of_a_stopped_feasible_point() {
    for known in (0..config().cases).map(|seed| Known::planted(seed.into())) {
        for solve in [QP, CONVEX] {
            let mut lowest = f64::INFINITY;
            for steps in 0..10 {
                let (status, objective, x) = solve(&known, &limited(steps));
                let is_no_higher = objective <= lowest + 1e-9 * lowest.abs().max(1.0);
                assert!(status.is_success() || is_no_higher, "{steps}: {objective} > {lowest}");
                if known.violation(&x) == 0.0 {
                    lowest = objective;
                }
            }
        }
    }
}
