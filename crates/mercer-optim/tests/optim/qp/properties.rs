use mercer_optim::Status;
use mercer_optim::qp::Solver;
use proptest::prelude::*;

use super::known::Known;
use crate::descent::limited;
use crate::random::{Random, config};

/// Shapes that reach the simplicial, supernodal and dense factorisations.
fn known() -> impl Strategy<Value = (u64, usize, usize, f64)> {
    prop_oneof![
        4 => (any::<u64>(), 1..6_usize, 0..8_usize, 0.3..1.5),
        4 => (any::<u64>(), 5..40_usize, 0..60_usize, 0.05..1.2),
        1 => (any::<u64>(), 100..250_usize, 0..250_usize, 0.005..0.04),
    ]
}

fn assert_near(found: f64, expected: f64, tolerance: f64) {
    let allowed = tolerance * expected.abs().max(1.0);
    assert!((found - expected).abs() <= allowed, "{found} ≠ {expected}");
}

#[test]
fn drift_along_a_flat_direction_does_not_spoil_the_proof_of_a_lower_bound() {
    let seed = 7_822_179_802_281_788_883;
    let known = Known::new(seed, 199, 1, 0.005);
    let solution = known.clone().rescaled(seed, 3.794_602_627_812_768).solve();
    assert_eq!(solution.status, Status::Optimal);
    assert_near(solution.certificate.objective, known.objective(&known.x), 1e-8);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_solution_meets_the_kkt_conditions_and_closes_the_gap((seed, n, m, density) in known()) {
        let known = Known::new(seed, n, m, density);
        let (solution, optimum) = (known.solve(), known.objective(&known.x));
        prop_assert_eq!(solution.status, Status::Optimal);
        let (dual_residual, dual_objective) = known.dual(&solution);
        prop_assert!(known.violation(&solution.x) <= 1e-6 && dual_residual <= 1e-6);
        assert_near(known.objective(&solution.x), optimum, 1e-7);
        assert_near(dual_objective, optimum, 1e-7);
    }

    #[test]
    fn the_certificate_is_true_wherever_the_solver_stops((seed, n, m, density) in known(), steps in 0..6_u64) {
        let known = Known::new(seed, n, m, density);
        let solution = known.solve_under(&limited(steps));
        prop_assert!(solution.iterations <= steps);
        let (certificate, (dual_residual, dual_objective)) = (solution.certificate, known.dual(&solution));
        assert_near(certificate.objective, known.objective(&solution.x), 1e-7);
        assert_near(certificate.primal_residual, known.violation(&solution.x), 1e-7);
        assert_near(certificate.dual_residual, dual_residual, 1e-7);
        assert_near(certificate.dual_objective, dual_objective, 1e-6);
        prop_assert_eq!(known.problem().certify(&solution.x, &solution.y, &solution.z), Ok(certificate));
    }

    #[test]
    fn no_dual_feasible_point_has_an_objective_above_the_optimum((seed, n, m, density) in known()) {
        let mut known = Known::new(seed, n, m, density);
        // In a box, z can balance any x and y.
        for (bounds, x) in known.bounds.iter_mut().zip(&known.x) {
            *bounds = (bounds.0.max(x - 5.0), bounds.1.min(x + 5.0));
        }
        let random = &mut Random::new(seed);
        let (x, y) = (random.vector(n, 3.0), random.vector(m, 1.0));
        let (combined, curvature) = (known.combination(&y, &vec![0.0; n]).0, known.curvature(&x));
        let z: Vec<_> = (0..n).map(|j| -curvature[j] - known.q[j] - combined[j]).collect();
        let certificate = known.problem().certify(&x, &y, &z).unwrap();
        prop_assert!(certificate.dual_residual <= 1e-10);
        prop_assert!(certificate.dual_objective <= known.solve().certificate.objective + 1e-6);
    }

    #[test]
    fn new_units_for_rows_and_columns_leave_the_optimum((seed, n, m, density) in known(), digits in 0.0..5.0) {
        let known = Known::new(seed, n, m, density);
        let solution = known.clone().rescaled(seed, digits).solve();
        // Units this far apart can leave multipliers whose rounding is more than the tolerance.
        prop_assert!(solution.status == Status::Optimal || digits > 4.0 && solution.status == Status::PrecisionLimit);
        assert_near(solution.certificate.objective, known.objective(&known.x), 1e-6);
    }

    #[test]
    fn a_contradiction_is_proved((seed, n, m, density) in known(), digits in -3.0..1.0) {
        let known = Known::new(seed, n, m, density).contradicted(seed, 10_f64.powf(digits));
        let solution = known.solve();
        prop_assert_eq!(solution.status, Status::Infeasible);
        prop_assert!(known.flaw(&solution.proof.unwrap()) <= 1e-6);
    }

    #[test]
    fn an_endless_descent_is_proved((seed, n, m, density) in known(), digits in -3.0..1.0) {
        let known = Known::new(seed, n, m, density).opened(10_f64.powf(digits));
        let solution = known.solve();
        prop_assert_eq!(solution.status, Status::Unbounded);
        prop_assert!(known.violation(&solution.x) <= 1e-6);
        prop_assert!(known.flaw(&solution.proof.unwrap()) <= 1e-6);
    }

    #[test]
    fn an_infeasible_problem_is_never_called_unbounded((seed, n, m, density) in known()) {
        let known = Known::new(seed, n, m, density).opened(1.0).contradicted(seed, 0.5);
        prop_assert_eq!(known.solve().status, Status::Infeasible);
    }

    #[test]
    fn a_second_solve_keeps_the_analysis_and_gives_a_fresh_one_s_bits((seed, n, m, density) in known()) {
        let (known, mut solver) = (Known::new(seed, n, m, density), Solver::default());
        solver.solve(&known.problem(), &Default::default()).unwrap();
        prop_assert!(!solver.has_reused_analysis());
        for (changed, is_same_pattern) in [(known.clone().rescaled(seed, 1.0), true), (known.opened(1.0), false)] {
            prop_assert_eq!(solver.solve(&changed.problem(), &Default::default()).unwrap(), changed.solve());
            prop_assert_eq!(solver.has_reused_analysis(), is_same_pattern);
        }
    }
}
