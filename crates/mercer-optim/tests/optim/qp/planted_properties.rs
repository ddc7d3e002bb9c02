//! `optimal` is a proof: planted optima, judged in exact arithmetic.

use mercer_optim::convex::{Affine, Program, WithHessian};
use mercer_optim::qp::Solver;
use mercer_optim::{Limits, Monitor, Status, convex};

use super::known::{Known, below};
use crate::random::{Random, config};

/// The error that is allowed in an objective and in a constraint.
const TOLERANCE: f64 = 1e-6;

/// What a solver said of a problem.
struct Claim {
    status: Status,
    objective: f64,
    x: Vec<f64>,
}

fn by_qp(known: &Known) -> Claim {
    let solution = known.solve();
    Claim { status: solution.status, objective: solution.certificate.objective, x: solution.x }
}

fn solve_as_convex(known: &Known, monitor: &Monitor<'_>) -> convex::Solution {
    let value = |x: &[f64], gradient: &mut [f64]| {
        let slopes = known.curvature(x).into_iter().zip(&known.q);
        gradient.iter_mut().zip(slopes).for_each(|(to, (bend, q))| *to = bend + q);
        known.objective(x)
    };
    let hessian = |_: &[f64], hessian: &mut [f64]| hessian.copy_from_slice(&known.p.concat());
    let size = known.x.len();
    let (lower, upper): (Vec<_>, Vec<_>) = known.bounds[..size].iter().copied().unzip();
    let mut program = Program::minimise(size, WithHessian(value, hessian)).bounds(lower, upper);
    for (row, &(lower, upper)) in known.lines.iter().zip(&known.bounds).skip(size) {
        let side = |sign: f64, bound: f64| {
            Affine::new(row.iter().map(|entry| sign * entry).collect::<Vec<_>>(), -sign * bound)
        };
        if lower == upper {
            program = program.equality(side(1.0, upper));
            continue;
        }
        for (sign, bound) in [(-1.0, lower), (1.0, upper)].into_iter().filter(|it| it.1.is_finite())
        {
            program = program.inequality(side(sign, bound));
        }
    }
    program.solve(&vec![0.0; size], monitor).unwrap()
}

fn by_convex(known: &Known) -> Claim {
    let solution = solve_as_convex(known, &Monitor::default());
    Claim { status: solution.status, objective: solution.objective, x: solution.x }
}

/// The share that are solved. Fails on any false claim.
fn share_solved(count: u32, plant: fn(u64) -> Known, solve: fn(&Known) -> Claim) -> f64 {
    let is_solved = |&seed: &u64| {
        let known = plant(seed);
        let (Claim { status, objective, x }, optimum) =
            (solve(&known), known.exact_objective(&known.x));
        assert!(!matches!(status, Status::Infeasible | Status::Unbounded), "{seed}: {status}");
        if status != Status::Optimal {
            return false;
        }
        // A flat objective is held to its own size.
        let slopes = known.q.iter().zip(&known.x).map(|(q, x)| q.abs() * x.abs().max(1.0));
        let least = Some(slopes.sum::<f64>()).filter(|&sum| sum > 0.0).unwrap_or(1.0).min(1.0);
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

fn with_no_limits(seed: u64) -> Known {
    Known::planted(seed).in_binary_units(seed).with_far_bounds(seed)
}

/// Adds a variable that gains a slight slope all the way to a far bound.
fn with_slight_slope(seed: u64) -> Known {
    let (mut known, random) = (Known::planted(seed), &mut Random::new(!seed));
    let (size, far) = (known.x.len(), 10_f64.powi(6 + below(random, 10) as i32));
    known.p.push(vec![0.0; size]);
    known.p.iter_mut().chain(&mut known.lines).for_each(|row| row.push(0.0));
    known.lines.insert(size, (0..=size).map(|j| f64::from(j == size)).collect());
    known.bounds.insert(size, (0.0, far));
    known.q.push(-0.5_f64.powi(below(random, 40) as i32));
    known.x.push(far);
    known
}

#[test]
fn far_bounds_never_make_a_qp_wrongly_optimal_and_seldom_unsolved() {
    assert!(share_solved(20 * config().cases, with_no_limits, by_qp) >= 0.99);
}

#[test]
fn a_slight_slope_is_followed_to_its_bound_or_the_qp_is_not_optimal() {
    assert!(share_solved(2 * config().cases, with_slight_slope, by_qp) >= 0.9);
}

#[test]
fn far_bounds_never_make_a_convex_program_wrongly_optimal_and_seldom_unsolved() {
    assert!(share_solved(4 * config().cases, with_no_limits, by_convex) >= 0.98);
}

#[test]
fn a_slight_slope_is_followed_to_its_bound_or_the_convex_program_is_not_optimal() {
    assert!(share_solved(config().cases, with_slight_slope, by_convex) >= 0.9);
}

#[test]
fn more_steps_never_raise_the_objective_of_a_stopped_feasible_point() {
    let by_qp = |known: &Known, monitor: &Monitor<'_>| {
        let solution = Solver::default().solve(&known.problem(), monitor).unwrap();
        (solution.status, solution.x)
    };
    let by_convex = |known: &Known, monitor: &Monitor<'_>| {
        let solution = solve_as_convex(known, monitor);
        (solution.status, solution.x)
    };
    for known in (0..config().cases).map(|seed| Known::planted(seed.into())) {
        for solve in [by_qp, by_convex] {
            let mut lowest = f64::INFINITY;
            for steps in 0..10 {
                let limits = Limits { iterations: Some(steps), ..Limits::default() };
                let (status, x) = solve(&known, &Monitor::new(limits, None, 1));
                let objective = known.objective(&x);
                assert!(
                    status.is_success() || objective <= lowest + 1e-9 * lowest.abs().max(1.0),
                    "{status} after {steps}: {objective} > {lowest}"
                );
                if known.violation(&x) == 0.0 {
                    lowest = objective;
                }
            }
        }
    }
}
