//! The driver: known answers, reasons for stopping, and refusals.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use mercer_optim::descent::{
    Adam, Batches, Decay, Descent, Error, Restarts, Schedule, Set, Sgd, Solution, check_gradient,
};
use mercer_optim::{Limits, Monitor, Progress, Status};

use crate::random::{distance, dot};
use crate::steps::on_threads;

pub(crate) fn limited(iterations: u64) -> Monitor<'static> {
    Monitor::new(Limits { iterations: Some(iterations), ..Limits::default() }, None, 1)
}

fn run(descent: &Descent, f: impl FnMut(&[f64], &mut [f64]) -> f64, start: &[f64]) -> Solution {
    descent.minimise(f, start, &Monitor::default()).unwrap()
}

/// A function of one variable, from its value and derivative.
pub(crate) fn curve(
    both: impl Fn(f64) -> (f64, f64) + Copy,
) -> impl Fn(&[f64], &mut [f64]) -> f64 + Copy {
    move |x, gradient| {
        gradient[0] = both(x[0]).1;
        both(x[0]).0
    }
}

fn rosenbrock(x: &[f64], gradient: &mut [f64]) -> f64 {
    let term = |i: usize| {
        let (across, along) = (x[i + 1] - x[i] * x[i], 1.0 - x[i]);
        gradient[i] += -400.0 * across * x[i] - 2.0 * along;
        gradient[i + 1] += 200.0 * across;
        100.0 * across * across + along * along
    };
    (0..x.len() - 1).map(term).sum()
}

fn searching() -> [Descent; 2] {
    [Descent::lbfgs(10), Descent::line_search()]
}

fn every_method() -> impl Iterator<Item = Descent> {
    let scheduled =
        [Descent::scheduled(Sgd::momentum(0.9), 1e-4), Descent::scheduled(Adam::default(), 0.01)];
    searching().into_iter().chain(scheduled)
}

#[test]
fn lbfgs_follows_rosenbrocks_valley() {
    let end = run(&Descent::lbfgs(10), rosenbrock, &[-1.2, 1.0]);
    assert_eq!(end.status, Status::Stationary);
    assert!(distance(&end.x, &[1.0; 2]) < 1e-5 && end.evaluations < 70, "{end:?}");

    let set = Set::Box { lower: vec![f64::NEG_INFINITY; 2], upper: vec![0.5, f64::INFINITY] };
    let end = run(&Descent::lbfgs(10).within(set), rosenbrock, &[-1.2, 1.0]);
    assert!(end.status.is_success() && distance(&end.x, &[0.5, 0.25]) < 1e-7, "{end:?}");
}

#[test]
fn lbfgs_learns_scales_that_differ_by_a_factor_of_a_million() {
    let unit = |i: usize| 10f64.powf(i as f64 * 6.0 / 49.0 - 3.0);
    let bowl = |x: &[f64], gradient: &mut [f64]| {
        (0..50).for_each(|i| gradient[i] = (x[i] / unit(i) - 1.0) / unit(i));
        (0..50).map(|i| 0.5 * (x[i] / unit(i) - 1.0).powi(2)).sum()
    };
    let end = run(&Descent::lbfgs(10).tolerance(1e-9), bowl, &[0.0; 50]);
    assert!(end.status.is_success() && end.value < 1e-10 && end.iterations < 2000, "{end:?}");
}

#[test]
fn a_constant_that_swallows_the_changes_in_value_stops_no_search() {
    for descent in searching() {
        let end = run(&descent, |x, gradient| 1e12 + rosenbrock(x, gradient), &[0.9, 0.7]);
        assert!(end.status.is_success() && distance(&end.x, &[1.0; 2]) < 1e-4, "{end:?}");
    }
}

#[test]
fn a_search_backs_out_of_nan() {
    for descent in searching() {
        let end = run(&descent, curve(|x| (x * x.ln() + 5.0 * x, x.ln() + 6.0)), &[30.0]);
        assert!(end.status.is_success() && (end.x[0].ln() + 6.0).abs() < 1e-6, "{end:?}");
    }
}

#[test]
fn nan_is_a_status_and_the_best_point_is_kept() {
    for descent in every_method() {
        assert_eq!(run(&descent, |_, _| f64::NAN, &[1.0]).status, Status::NotFinite);
        assert_eq!(run(&descent, curve(|x| (x, f64::NAN)), &[1.0]).status, Status::NotFinite);
        let end = run(&descent, curve(|x| (if x < 0.5 { f64::NAN } else { x }, 1.0)), &[1.0]);
        assert_eq!(end.status, Status::NotFinite, "{descent:?}");
        assert!((0.5..0.52).contains(&end.value) && end.x == [end.value], "{end:?}");
    }
    let too_fast =
        run(&Descent::scheduled(Sgd::default(), 3.0), curve(|x| (x * x, 2.0 * x)), &[1.0]);
    assert_eq!((too_fast.status, too_fast.x), (Status::NotFinite, vec![1.0]));
}

#[test]
fn a_functions_first_error_is_returned_and_it_is_not_called_again() {
    for descent in every_method() {
        let mut calls = 0;
        let failing = |x: &[f64], gradient: &mut [f64]| {
            calls += 1;
            if calls == 3 { Err(Error::Rows) } else { Ok(rosenbrock(x, gradient)) }
        };
        let result = descent.try_minimise(failing, &[-1.2, 1.0], &Monitor::default());
        assert_eq!((result, calls), (Err(Error::Rows), 3));
    }
}

#[test]
fn a_slope_without_end_is_unbounded_even_from_far_away() {
    let half_line = Set::HalfSpace { normal: vec![1.0], offset: 0.0 };
    let confined = Descent::line_search().within(half_line);
    for descent in searching().into_iter().chain([confined]) {
        for start in [0.0, -1e30] {
            assert_eq!(run(&descent, curve(|x| (x, 1.0)), &[start]).status, Status::Unbounded);
        }
    }
}

#[test]
fn a_wrong_gradient_or_a_kink_ends_at_the_precision_limit() {
    for descent in searching() {
        let backwards = run(&descent, curve(|x| (x * x, -2.0 * x)), &[1.0]);
        assert_eq!((backwards.status, backwards.value), (Status::PrecisionLimit, 1.0));
        let kink = run(&descent, curve(|x| ((x - 0.3).abs(), (x - 0.3).signum())), &[1.0]);
        assert!(kink.status == Status::PrecisionLimit && kink.value < 1e-9, "{kink:?}");
    }
}

#[test]
fn limits_and_the_observer_stop_every_method() {
    let third = |now: &Progress| if now.iterations == 3 { Break(()) } else { Continue(()) };
    let no_time = Limits { time: Some(Duration::ZERO), ..Limits::default() };
    for descent in every_method() {
        for (monitor, expected) in [
            (limited(5), (Status::IterationLimit, 5)),
            (Monitor::new(no_time, None, 1), (Status::TimeLimit, 0)),
            (Monitor::new(Limits::default(), Some(&third), 1), (Status::Cancelled, 3)),
        ] {
            let end = descent.minimise(rosenbrock, &[-1.2, 1.0], &monitor).unwrap();
            assert_eq!((end.status, end.iterations), expected);
            assert_eq!(end.value, rosenbrock(&end.x, &mut [0.0; 2]));
        }
    }
}

#[test]
fn more_iterations_allocate_no_more() {
    let simplex = Descent::line_search().within(Set::Simplex { total: 30.0 });
    for descent in every_method().chain([simplex]) {
        let allocations = |iterations| {
            let (monitor, batches) = (limited(iterations), Batches { terms: 3, size: 2, seed: 0 });
            let mean = |x: &[f64], _: &[usize], gradient: &mut [f64]| rosenbrock(x, gradient);
            let count = allocation_counter::measure(|| {
                let end = descent.minimise_mean(mean, batches, &[-1.0; 40], &monitor).unwrap();
                assert_eq!(end.iterations, iterations);
            });
            count.count_total
        };
        // The first call may be the one that chooses the instruction set.
        assert_eq!([allocations(0), allocations(0)][1], allocations(20), "{descent:?}");
    }
}

#[test]
fn weight_decay_is_a_penalty_unless_decoupled() {
    let parabola = curve(|x| (0.5 * (x - 3.0).powi(2), x - 3.0));
    let sgd = Descent::scheduled(Sgd { weight_decay: 0.5, ..Sgd::nesterov(0.5) }, 0.1);
    let adam = Descent::scheduled(Adam { weight_decay: 0.5, ..Adam::default() }, 0.1);
    for end in [sgd, adam].map(|descent| run(&descent, parabola, &[3.0])) {
        assert!(end.status.is_success() && (end.x[0] - 2.0).abs() + (end.value - 1.5).abs() < 1e-5);
    }
    // AdamW's step of about the rate balances its decay at x = 1/λ.
    let end = run(&Descent::scheduled(Adam::decoupled(1.0), 0.1), parabola, &[2.0]);
    assert!(end.status == Status::IterationLimit && (end.x[0] - 1.0).abs() < 1e-4, "{end:?}");
}

#[test]
fn a_pass_takes_each_term_once_in_an_order_that_the_seed_decides() {
    let order = |seed| {
        let mut seen = Vec::new();
        let mean = |x: &[f64], batch: &[usize], gradient: &mut [f64]| {
            seen.extend(batch.iter().copied().filter(|_| batch.len() < 10));
            rosenbrock(x, gradient)
        };
        let (descent, batches) =
            (Descent::scheduled(Sgd::default(), 1e-3), Batches { terms: 10, size: 4, seed });
        descent.minimise_mean(mean, batches, &[0.0; 2], &limited(2)).unwrap();
        seen
    };
    let mut seen = order(1);
    assert!(seen == order(1) && seen != order(2) && seen[..10] != seen[10..]);
    seen.chunks_mut(10).for_each(<[usize]>::sort);
    assert!(seen.into_iter().eq((0..10).chain(0..10)));
}

#[test]
fn restarts_find_the_deepest_valley_with_the_same_bits_on_any_threads() {
    let rastrigin = |x: &[f64], gradient: &mut [f64]| {
        let turn = std::f64::consts::TAU;
        (0..2).for_each(|i| gradient[i] = 2.0 * x[i] + 10.0 * turn * (turn * x[i]).sin());
        dot(x, x) + x.iter().map(|x| 10.0 - 10.0 * (turn * x).cos()).sum::<f64>()
    };
    let ends = |seed| {
        let restarts = Restarts { count: 200, seed, lower: &[-3.0; 2], upper: &[3.0; 2] };
        Descent::lbfgs(5).restart(rastrigin, restarts, &Monitor::default()).unwrap()
    };
    let alone = on_threads(1, || ends(7));
    assert!(alone[0].value < 1e-12 && alone[199].value > 1.0);
    assert!(alone == on_threads(3, || ends(7)) && alone != ends(8));
}

#[test]
fn the_checker_accepts_a_minimum_and_notices_a_forgotten_entry() {
    assert_eq!(check_gradient(rosenbrock, &[1.0; 3]), Ok(vec![]));
    assert_eq!(check_gradient(curve(|x| (x.exp() - x - 1.0, x.exp() - 1.0)), &[0.0]), Ok(vec![]));
    for given in [0.0, f64::NAN] {
        let found = check_gradient(curve(|x| (x.sin(), given)), &[1e-17]).unwrap();
        assert!((found[0].estimate - 1.0).abs() < 1e-8);
    }
    assert_eq!(check_gradient(curve(|x| (x.sqrt(), 1.0)), &[0.0]), Err(Error::NotFinite(0)));
}

#[test]
fn bad_settings_are_errors() {
    let refusal = |descent: Descent, start: &[f64]| {
        descent.minimise(rosenbrock, start, &Monitor::default()).unwrap_err()
    };
    let within = |set| refusal(Descent::line_search().within(set), &[0.0; 2]);
    assert_eq!(refusal(Descent::lbfgs(5), &[0.0, f64::NAN]), Error::Point(1));
    for (lower, upper) in [(1.0, 0.0), (f64::NAN, 0.0), (f64::INFINITY, f64::INFINITY)] {
        let crossed = Set::Box { lower: vec![0.0, lower], upper: vec![0.0, upper] };
        assert_eq!(within(crossed), Error::Bounds(1));
    }
    let short = within(Set::Ball { centre: vec![0.0], radius: 1.0 });
    assert_eq!(short, Error::Length { what: "the centre", found: 1, expected: 2 });
    let simplex = Set::Simplex { total: 1.0 };
    assert_eq!(refusal(Descent::lbfgs(5).within(simplex), &[0.0; 2]), Error::NeedsBox("L-BFGS"));
    let never = Schedule { decay: Decay::Steps { factor: 0.5, every: 0 }, ..0.1.into() };
    for descent in [
        Descent::lbfgs(0),
        Descent::lbfgs(5).tolerance(f64::NAN),
        Descent::scheduled(Sgd::default(), -0.1),
        Descent::scheduled(Sgd::default(), never),
        Descent::scheduled(Sgd { weight_decay: -1.0, ..Sgd::default() }, 0.1),
        Descent::line_search().within(Set::Simplex { total: -1.0 }),
        Descent::line_search().within(Set::Hyperplane { normal: vec![0.0; 2], offset: 1.0 }),
    ] {
        assert!(matches!(refusal(descent, &[0.0; 2]), Error::Settings(_)));
    }
}
