//! Convex programs with known answers, programs with none, and refusals.

use std::ops::ControlFlow;

use mercer_optim::convex::{
    Affine, Error, Fault, Function, Multipliers, Program, Role, Solution, WithHessian,
};
use mercer_optim::{Limits, Monitor, Progress, Status};

use crate::descent::{curve, limited};
use crate::random::{distance, dot, minus};

const INFINITY: f64 = f64::INFINITY;

fn solve(program: &Program<'_>, start: &[f64]) -> Solution {
    program.solve(start, &Monitor::default()).unwrap()
}

#[track_caller]
fn expect(program: &Program<'_>, start: &[f64], answer: &[f64], within: f64) -> Solution {
    let solution = solve(program, start);
    let is_near = distance(&solution.x, answer) <= within;
    assert!(solution.status == Status::Optimal && is_near, "{solution:?}");
    solution
}

fn ball(centre: &[f64], radius: f64) -> impl Fn(&[f64], &mut [f64]) -> f64 + use<> {
    let centre = centre.to_vec();
    move |x, gradient| {
        let offset = minus(x, &centre);
        gradient.iter_mut().zip(&offset).for_each(|(entry, offset)| *entry = 2.0 * offset);
        dot(&offset, &offset) - radius * radius
    }
}

fn negative_entropy(x: &[f64], gradient: &mut [f64]) -> f64 {
    gradient.iter_mut().zip(x).for_each(|(entry, x)| *entry = x.ln() + 1.0);
    x.iter().map(|x| x * x.ln()).sum()
}

fn die(faces: usize, mean: f64) -> Program<'static> {
    let numbers: Vec<f64> = (0..faces).map(|face| face as f64).collect();
    let program =
        Program::minimise(faces, negative_entropy).equality(Affine::new(vec![1.0; faces], -1.0));
    program.equality(Affine::new(numbers, -mean))
}

#[test]
fn maximum_entropy_is_gibbs_distribution_with_or_without_bounds() {
    for rate in [0.1, 1.0, 3.0] {
        let odds: Vec<f64> = (0..20).map(|face| (-rate * f64::from(face)).exp()).collect();
        let gibbs: Vec<f64> = odds.iter().map(|each| each / odds.iter().sum::<f64>()).collect();
        let mean = (0..).zip(&gibbs).map(|(face, p)| f64::from(face) * p).sum();
        let free = expect(&die(20, mean), &[1.0; 20], &gibbs, 1e-8);
        assert!((free.multipliers.equalities[1] - rate).abs() < 1e-7);
        expect(&die(20, mean).bounds([0.0; 20], [INFINITY; 20]), &[0.0; 20], &gibbs, 1e-7);
    }
    expect(&die(3, 1.0), &[1e-30, 1.0, 1e-30], &[1.0 / 3.0; 3], 1e-8);
    let alone = Program::minimise(1, negative_entropy);
    expect(&alone, &[1e-30], &[(-1f64).exp()], 1e-8);
}

#[test]
fn the_dual_of_maximum_entropy_has_its_closed_form() {
    let (program, [level, tilt]) = (die(6, 3.5), [0.3, -0.2]);
    let multipliers = Multipliers { inequalities: vec![], equalities: vec![level, tilt] };
    let mass: f64 = (0..6).map(|face| (-1.0 - level - tilt * f64::from(face)).exp()).sum();
    let dual = program.dual(&multipliers, &[1.0; 6], &Monitor::default()).unwrap();
    assert!((dual.value + level + 3.5 * tilt + mass).abs() < 1e-10, "{dual:?}");
    let at_ones = program.lagrangian(&[1.0; 6], &multipliers).unwrap();
    assert!((at_ones - 5.0 * level - 11.5 * tilt).abs() < 1e-14);
}

#[test]
fn a_linear_programs_dual_is_finite_only_at_feasible_multipliers() {
    let program = Program::minimise(2, Affine::new([-1.0, -1.0], 0.0))
        .inequality(Affine::new([1.0, 2.0], -4.0))
        .inequality(Affine::new([3.0, 1.0], -7.0));
    let solution = expect(&program, &[9.0, 9.0], &[2.0, 1.0], 1e-7);
    assert!(distance(&solution.multipliers.inequalities, &[0.4, 0.2]) < 1e-8);
    let dual = |multipliers| program.dual(multipliers, &[0.0; 2], &Monitor::default()).unwrap();
    assert!((dual(&solution.multipliers).value + 3.0).abs() < 1e-8);
    let other = Multipliers { inequalities: vec![0.4, 0.21], equalities: vec![] };
    assert_eq!((dual(&other).status, dual(&other).value), (Status::Unbounded, -INFINITY));
}

#[test]
fn bounds_have_signed_multipliers_and_restrict_the_functions() {
    let restricted = |x: &[f64], gradient: &mut [f64]| {
        assert!(x[0] >= 0.0 && x[1] <= 1.0);
        ball(&[-1.0, 3.0, 5.0, 7.0], 0.0)(x, gradient)
    };
    let program = Program::minimise(4, restricted)
        .bounds([0.0, -INFINITY, 2.0, 0.0], [f64::MAX, 1.0, 2.0, 9.0]);
    let solution = expect(&program, &[-5.0, 5.0, 0.0, 0.0], &[0.0, 1.0, 2.0, 7.0], 1e-6);
    assert!(distance(&solution.bound_multipliers, &[-2.0, 4.0, 6.0, 0.0]) < 1e-6);
    let reciprocal = Program::minimise(1, curve(|x| (1.0 / x + 1e6 * x, 1e6 - x.powi(-2))));
    expect(&reciprocal.inequality(Affine::new([-1.0], 0.0)), &[5.0], &[1e-3], 1e-9);
}

#[test]
fn a_feasible_set_of_one_point_is_solved() {
    let toward = || Program::minimise(2, ball(&[3.0, 0.0], 0.0));
    let pinched = toward().inequality(Affine::new([1.0, 1.0], 0.0)).bounds([0.0; 2], [INFINITY; 2]);
    expect(&pinched, &[5.0, 1.0], &[0.0; 2], 1e-7);
    let touching = toward().inequality(ball(&[1.0, 0.0], 1.0)).inequality(ball(&[-1.0, 0.0], 1.0));
    expect(&touching, &[5.0, 1.0], &[0.0; 2], 1e-6);
}

#[test]
fn repeated_equalities_are_solved_unless_they_disagree() {
    let with_third = |sum: f64| {
        let rows = [[1.0, 1.0, 0.0], [0.0, 0.1, 0.1], [0.0; 3], [1.0, 2.0, 1.0]].into_iter();
        let affine = rows.zip([1.0, 0.1, 0.0, sum]).map(|(row, sum)| Affine::new(row, -sum));
        affine.fold(Program::minimise(3, ball(&[0.0; 3], 0.0)), Program::equality)
    };
    expect(&with_third(2.0), &[4.0; 3], &[1.0 / 3.0, 2.0 / 3.0, 1.0 / 3.0], 1e-8);
    assert_eq!(solve(&with_third(2.001), &[4.0; 3]).status, Status::Infeasible);
}

#[test]
fn a_flat_valley_does_not_carry_the_answer_away() {
    let program = Program::minimise(3, Affine::new([1.0, -1.0, 0.0], 0.0))
        .inequality(Affine::new([-1.0, 1.0, 0.0], 1.0))
        .bounds([0.0; 3], [INFINITY; 3]);
    let solution = expect(&program, &[0.0; 3], &[0.0; 3], 1e4);
    assert!((solution.objective - 1.0).abs() < 1e-7);
}

#[test]
fn neither_a_slight_slope_nor_a_large_constant_passes_for_the_optimum() {
    let slight =
        Program::minimise(2, Affine::new([1.0, -1e-12], 0.0)).bounds([0.0; 2], [1.0, 1e12]);
    expect(&slight, &[0.5, 1.0], &[0.0, 1e12], 1e5);
    let shallow = curve(|x| (1e-30 * (x - 1e15).powi(2), 2e-30 * (x - 1e15)));
    expect(&Program::minimise(1, shallow), &[0.0], &[1e15], 1e8);
    // The curvature dies away long before the slope has added up.
    let decaying = curve(|x| (1e3 + (-x).exp() - 1e-10 * x, -(-x).exp() - 1e-10));
    expect(&Program::minimise(1, decaying).bounds([0.0], [1e12]), &[1.0], &[1e12], 1e5);
    let quartic = curve(|x| ((x - 3.0).powi(4), 4.0 * (x - 3.0).powi(3)));
    expect(&Program::minimise(1, quartic).bounds([-1e15], [1e15]), &[0.0], &[3.0], 1e-3);
    let raised =
        Program::minimise(2, Affine::new([1.0, 0.0], 1e12)).inequality(ball(&[0.0; 2], 1.0));
    expect(&raised, &[0.0, 0.99], &[-1.0, 0.0], 1e-6);
    for radius in [1e-4, 1e7] {
        let program =
            Program::minimise(2, Affine::new([1.0, 0.0], 0.0)).inequality(ball(&[0.0; 2], radius));
        expect(&program, &[1.0, 1.0], &[-radius, 0.0], 1e-7 * radius.max(1.0));
    }
}

#[test]
fn a_lower_bound_that_is_never_reached_is_approached() {
    let decays: [fn(f64) -> (f64, f64); 2] =
        [|x| ((-x).exp(), -(-x).exp()), |x| (1.0 / x, -x.powi(-2))];
    for decay in decays {
        let solution = solve(&Program::minimise(1, curve(decay)).bounds([1.0], [INFINITY]), &[2.0]);
        assert!(solution.status == Status::Optimal && solution.objective < 1e-7, "{solution:?}");
    }
}

#[test]
fn programs_with_no_feasible_point_are_infeasible() {
    let falling = || Program::minimise(2, Affine::new([0.0, 1.0], 0.0));
    for program in [
        falling()
            .inequality(Affine::new([1.0, 0.0], 0.0))
            .inequality(Affine::new([-1.0, 0.0], 1e-4)),
        falling().inequality(ball(&[1.0, 0.0], 1.0)).inequality(ball(&[-1.001, 0.0], 1.0)),
        falling().inequality(ball(&[0.0; 2], 1.0)).equality(Affine::new([1.0, 1.0], -2.0)),
        falling().inequality(Affine::new([0.0; 2], 1.0)),
        die(2, 1.5).bounds([0.0; 2], [INFINITY; 2]),
    ] {
        let solution = solve(&program, &[0.5, 0.5]);
        assert_eq!((solution.status, solution.dual_objective), (Status::Infeasible, INFINITY));
    }
}

#[test]
fn objectives_that_fall_without_end_are_unbounded() {
    let trough = |x: &[f64], gradient: &mut [f64]| {
        gradient.copy_from_slice(&[2.0 * (x[0] - x[1]) - 1.0, 2.0 * (x[1] - x[0])]);
        (x[0] - x[1]).powi(2) - x[0]
    };
    let parabola = |x: &[f64], gradient: &mut [f64]| {
        gradient.copy_from_slice(&[2.0 * x[0], -1.0]);
        x[0] * x[0] - x[1]
    };
    let falling = || Program::minimise(2, Affine::new([-1.0, 0.0], 0.0));
    let programs = [
        falling(),
        falling().equality(Affine::new([1.0, -3.0], 1.0)).bounds([0.0; 2], [INFINITY; 2]),
        falling().inequality(parabola),
        Program::minimise(2, trough),
        Program::minimise(2, curve(|x| (-x.ln(), -1.0 / x))),
    ];
    let statuses = programs.map(|program| solve(&program, &[2.0, 1.0]).status);
    assert_eq!(statuses, [Status::Unbounded; 5]);
}

#[test]
fn a_function_that_is_not_convex_is_named_even_where_it_looks_convex() {
    let named = |program: Program<'_>, start: &[f64]| {
        let Solution { status, fault, .. } = solve(&program, start);
        assert_eq!(status, Status::NotConvex);
        let Some(Fault::NotConvex { function, .. }) = fault else { panic!("{fault:?}") };
        function
    };
    let wells = curve(|x| (x.powi(4) - x * x + 0.1 * x, 4.0 * x.powi(3) - 2.0 * x + 0.1));
    assert_eq!(named(Program::minimise(1, wells), &[0.7]), Role::Objective);
    let cubic = curve(|x| (x.powi(3), 3.0 * x * x));
    assert_eq!(named(Program::minimise(1, cubic), &[0.0]), Role::Objective);
    // One direction in thirty bends down, and none of the axes does.
    let saddle = |x: &[f64], gradient: &mut [f64]| {
        let value = ball(&[0.0; 30], 1.0)(x, gradient) + 2.01 * x[3] * x[17];
        (gradient[3], gradient[17]) = (gradient[3] + 2.01 * x[17], gradient[17] + 2.01 * x[3]);
        value
    };
    let bowl = || Program::minimise(30, ball(&[0.0; 30], 0.0)).inequality(ball(&[0.0; 30], 9.0));
    assert_eq!(named(bowl().inequality(saddle), &[0.0; 30]), Role::Inequality(1));
    assert_eq!(named(bowl().equality(ball(&[0.0; 30], 1.0)), &[1.0; 30]), Role::Equality(0));
}

#[test]
fn a_wrong_derivative_makes_no_convex_function_fail() {
    let bowl = curve(|x| (x * x, 2.0 * x));
    let wrong = WithHessian(bowl, |_: &[f64], h: &mut [f64]| h[0] = -2.0);
    let Solution { status, fault, objective, .. } = solve(&Program::minimise(1, wrong), &[1.0]);
    assert!(fault.is_none() && (objective < 1e-8 || !status.is_success()));
    let backwards = solve(&Program::minimise(1, curve(|x| (x * x, -2.0 * x))), &[1.0]);
    assert_eq!(backwards.status, Status::PrecisionLimit);
}

#[test]
fn nan_is_a_status_that_names_the_function() {
    fn named(g: impl Function + 'static) -> (Status, Option<Fault>) {
        let solution = solve(&Program::minimise(1, ball(&[0.0], 0.0)).inequality(g), &[3.0]);
        (solution.status, solution.fault)
    }
    let expected = (Status::NotFinite, Some(Fault::NotFinite { function: Role::Inequality(0) }));
    assert_eq!(named(curve(|_| (f64::NAN, 0.0))), expected);
    assert_eq!(named(curve(|_| (-1.0, INFINITY))), expected);
    assert_eq!(named(curve(|x| (if x < 1.0 { f64::NAN } else { -1.0 }, 0.0))), expected);
    let nan = |_: &[f64], h: &mut [f64]| h[0] = f64::NAN;
    assert_eq!(named(WithHessian(ball(&[0.0], 9.0), nan)), expected);
    // No point of the domain is feasible, but no constraint says so.
    assert_eq!(solve(&die(2, 1.5), &[0.5; 2]).status, Status::NotFinite);
}

#[test]
fn limits_and_the_observer_stop_it() {
    let program = die(6, 4.0).bounds([0.0; 6], [1.0; 6]);
    let end = program.solve(&[0.5; 6], &limited(2)).unwrap();
    assert_eq!((end.status, end.iterations, end.gap()), (Status::IterationLimit, 2, INFINITY));
    let cancel = |_: &Progress| ControlFlow::Break(());
    let monitor = Monitor::new(Limits::default(), Some(&cancel), 1);
    assert_eq!(program.solve(&[0.5; 6], &monitor).unwrap().status, Status::Cancelled);
    let monitor = Monitor::new(Limits { memory: 1000, ..Limits::default() }, None, 1);
    assert!(matches!(program.solve(&[0.5; 6], &monitor), Err(Error::TooLarge(_))));
}

#[test]
fn sizes_that_do_not_match_are_errors() {
    let refusal = |program: Program<'_>, start: &[f64]| {
        program.solve(start, &Monitor::default()).unwrap_err()
    };
    let short = refusal(die(2, 0.5).inequality(Affine::new([1.0], 0.0)), &[1.0; 2]);
    assert_eq!(short.to_string(), "inequality 0 takes 1 variables, but the program has 2");
    assert!(matches!(refusal(die(2, 0.5), &[1.0]), Error::Length { found: 1, expected: 2, .. }));
    let few_bounds = refusal(die(2, 0.5).bounds([0.0], [1.0; 2]), &[1.0; 2]);
    assert!(matches!(few_bounds, Error::Length { .. }));
    assert_eq!(refusal(die(2, 0.5).bounds([0.0, 2.0], [1.0; 2]), &[1.0; 2]), Error::Bounds(1));
    assert_eq!(refusal(die(2, 0.5), &[f64::NAN, 1.0]), Error::Point(0));
    assert_eq!(refusal(die(2, 0.5).tolerance(f64::NAN), &[1.0; 2]), Error::Settings);
    assert_eq!(refusal(die(0, 0.5), &[]), Error::Settings);
    let program = Program::minimise(1, ball(&[0.0], 0.0)).inequality(ball(&[0.0], 1.0));
    let lagrangian = |inequalities| {
        program.lagrangian(&[0.0], &Multipliers { inequalities, equalities: vec![] })
    };
    assert_eq!(lagrangian(vec![-1.0]), Err(Error::Multiplier(Role::Inequality(0))));
    assert!(matches!(lagrangian(vec![]), Err(Error::Length { .. })));
}
