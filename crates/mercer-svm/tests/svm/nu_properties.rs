//! The ν formulations and one class, against the papers' own primal and dual.

use mercer_svm::*;
use proptest::prelude::*;

use crate::data::{Data, assert_close};
use crate::judge::weighted_sum;
use crate::properties::{config, convex_kernel, cost, make, recipe, reload};

const TIGHT: f64 = 1e-7;

/// Kβ at every row, and ½‖w‖².
fn expand(kernel: StandardKernel, data: &Data, support: &[usize], beta: &[f64]) -> (Vec<f64>, f64) {
    let sums: Vec<f64> =
        data.rows.iter().map(|x| weighted_sum(kernel, data, support, beta, x)).collect();
    let energy = support.iter().zip(beta).map(|(&row, beta)| beta * sums[row] / 2.0).sum();
    (sums, energy)
}

/// A feasible primal and dual that meet are both optimal. `mass` is the most that Σ|β| can be.
#[track_caller]
fn assert_optimal(primal: f64, dual: f64, mass: f64, certificates: [Certificate; 2]) {
    let rounding = 1e-9 * (mass + primal.abs());
    assert!((-rounding..=TIGHT * mass + rounding).contains(&(primal - dual)), "{primal}, {dual}");
    for found in certificates {
        let Certificate { primal_objective, dual_objective, duality_gap, kkt_violation } = found;
        let stated = [primal_objective, dual_objective, duality_gap.unwrap()];
        assert_close(&stated, &[primal, dual, primal - dual], rounding);
        assert!(kkt_violation <= 1.01 * TIGHT, "{found:?}");
    }
}

#[track_caller]
fn assert_shares(slacks: &[f64], support: usize, nu: f64) {
    let errors = slacks.iter().filter(|&&slack| slack > TIGHT).count() as f64;
    let share = nu * slacks.len() as f64;
    assert!((errors - 1e-9..=support as f64 + 1e-9).contains(&share), "{errors}, {support}");
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn nu_bounds_the_margin_errors_and_support_vectors_of_an_optimal_classifier((seed, rows, shape, _) in recipe(), kernel in convex_kernel(), nu in 0.05..0.85f64) {
        let data = make((seed, rows, shape, 2));
        let fit = Svc::new(kernel).nu(nu).tolerance(TIGHT).fit(&data.rows, &data.labels).unwrap();
        let (pair, count) = (fit.model.pairs().next().unwrap(), data.rows.len() as f64);
        let (sums, energy) = expand(kernel, &data, &pair.support(), pair.coefficients());
        let (c, alpha) = (pair.cost_scale(), pair.alpha());
        assert_close(&[alpha.iter().sum::<f64>() / c, pair.coefficients().iter().sum::<f64>() / c], &[nu * count, 0.0], 1e-8);
        prop_assert!(alpha.iter().all(|&alpha| alpha <= c));
        if fit.report.status == Status::Infeasible {
            // The reduced hulls of the classes touch.
            prop_assert!(energy <= 1e-6 * count);
            return Ok(());
        }
        let slack = |(sum, &label): (&f64, &u32)| (1.0 - (sum + pair.bias()) * if label == 1 { 1.0 } else { -1.0 }).max(0.0);
        let slacks: Vec<f64> = sums.iter().zip(&data.labels).map(slack).collect();
        prop_assume!(c < 1e5, "rounding in the judge would pass the tolerance");
        prop_assert_eq!(fit.report.status, Status::Optimal);
        let primal = energy + c * (slacks.iter().sum::<f64>() - nu * count);
        assert_optimal(primal, -energy, c * count, [fit.report.certificate, fit.model.certify(&data.rows, &data.labels).unwrap()]);
        assert_shares(&slacks, alpha.len(), nu);
    }

    #[test]
    fn nu_bounds_the_rows_outside_the_tube_of_an_optimal_regression(recipe in recipe(), kernel in convex_kernel(), c in cost(), nu in prop_oneof![4 => 0.02..1.0f64, 1 => Just(1.0)]) {
        let data = make(recipe);
        let fit = Svr::new(kernel).c(c).nu(nu).tolerance(TIGHT).fit(&data.rows, &data.targets).unwrap();
        let (model, count) = (&fit.model, data.rows.len() as f64);
        let (support, beta, epsilon) = (model.support(), model.coefficients(), model.epsilon());
        prop_assert_eq!(fit.report.status, Status::Optimal);
        prop_assert!(epsilon >= 0.0 && beta.iter().all(|beta| beta.abs() <= c) && beta.iter().sum::<f64>().abs() <= 1e-9 * c * count);
        prop_assert!(beta.iter().map(|beta| beta.abs()).sum::<f64>() <= c * count * (nu + 1e-9));
        let (sums, energy) = expand(kernel, &data, support, beta);
        let slacks: Vec<f64> = sums.iter().zip(&data.targets).map(|(sum, y)| ((y - sum - model.bias()).abs() - epsilon).max(0.0)).collect();
        let primal = energy + c * (slacks.iter().sum::<f64>() + epsilon * nu * count);
        let dual = support.iter().zip(beta).map(|(&row, beta)| beta * data.targets[row]).sum::<f64>() - energy;
        assert_optimal(primal, dual, c * count, [fit.report.certificate, model.certify(&data.rows, &data.targets).unwrap()]);
        assert_shares(&slacks, if epsilon > 0.0 { support.len() } else { usize::MAX }, nu);
    }

    #[test]
    fn nu_bounds_the_outliers_of_an_optimal_one_class_model(recipe in recipe(), kernel in convex_kernel(), nu in prop_oneof![4 => 0.001..1.0f64, 1 => Just(1.0)]) {
        let data = make(recipe);
        let (x, count) = (data.sparse(1), data.rows.len() as f64);
        let fit = OneClass::new(kernel).nu(nu).tolerance(TIGHT).fit(&x).unwrap();
        let (model, alpha) = (&fit.model, fit.model.coefficients());
        prop_assert_eq!(fit.report.status, Status::Optimal);
        prop_assert!(alpha.iter().all(|alpha| (0.0..=1.0).contains(alpha)) && (alpha.iter().sum::<f64>() - nu * count).abs() < 1e-8);
        let (sums, energy) = expand(kernel, &data, model.support(), alpha);
        let slacks: Vec<f64> = sums.iter().map(|sum| (-model.bias() - sum).max(0.0)).collect();
        let primal = energy + slacks.iter().sum::<f64>() + model.bias() * nu * count;
        assert_optimal(primal, -energy, count, [fit.report.certificate, model.certify(&x).unwrap()]);
        assert_shares(&slacks, alpha.len(), nu);
        let scores = model.scores(&x).unwrap();
        prop_assert_eq!(&reload(model).scores(&x).unwrap(), &scores);
        prop_assert!(model.predict(&x).unwrap().iter().zip(scores).all(|(&is_inside, score)| is_inside == (score > 0.0) || score.abs() < 1e-9));
    }

    #[test]
    fn under_nu_a_weight_is_that_many_copies(seed: u64, rows in 4..30usize, c in cost(), nu in 0.1..1.0f64, heavy in 1..60usize) {
        let data = Data::new(seed, rows, 3, 2, 1.0);
        let copies: Vec<usize> = (0..rows).map(|row| if row == 0 { heavy } else { row % 3 }).collect();
        let weights: Vec<f64> = copies.iter().map(|&copies| copies as f64).collect();
        let repeated = data.select(&(0..rows).flat_map(|row| vec![row; copies[row]]).collect::<Vec<_>>());
        let (svr, one) = (Svr::new(Rbf::new(1.0)).c(c).nu(nu).tolerance(1e-9), OneClass::new(Rbf::new(1.0)).nu(nu).tolerance(1e-9));
        let weighted = svr.fit_weighted(&data.rows, &data.targets, &weights).unwrap();
        let pairs = [
            [weighted.report, svr.fit(&repeated.rows, &repeated.targets).unwrap().report],
            [one.fit_weighted(&data.rows, &weights).unwrap().report, one.fit(&repeated.rows).unwrap().report],
        ];
        for [weighted, repeated] in pairs {
            prop_assert_eq!([weighted.status, repeated.status], [Status::Optimal; 2]);
            assert_close(&[weighted.certificate.primal_objective], &[repeated.certificate.dual_objective], 1e-6 * c.max(1.0));
        }
        prop_assert!(weighted.model.certify_weighted(&data.rows, &data.targets, &weights).unwrap().kkt_violation < 2e-9);
    }
}

#[test]
fn a_large_nu_problem_is_the_c_problem_that_it_names() {
    let data = Data::new(5, 6000, 4, 2, 1.0);
    let (x, svc) = (data.dense(), Svc::new(Rbf::new(1.0)).tolerance(1e-6));
    let by_nu = svc.clone().nu(0.55).fit(&x, &data.labels).unwrap().model;
    let by_c =
        svc.c(by_nu.pairs().next().unwrap().cost_scale()).fit(&x, &data.labels).unwrap().model;
    assert_close(&by_nu.scores(&x).unwrap(), &by_c.scores(&x).unwrap(), 1e-4);

    let svr = Svr::new(Rbf::new(1.0)).tolerance(1e-6);
    let by_nu = svr.clone().nu(0.3).fit(&x, &data.targets).unwrap().model;
    let by_epsilon = svr.epsilon(by_nu.epsilon()).fit(&x, &data.targets).unwrap().model;
    assert_close(&by_nu.scores(&x).unwrap(), &by_epsilon.scores(&x).unwrap(), 1e-4);
}

/// So many rows start from a sample's solution, which must leave the sums as ν has them.
#[test]
fn a_start_from_a_sample_ends_at_the_optimum() {
    let (data, kernel) = (Data::new(5, 4500, 3, 2, 1.0), StandardKernel::Rbf { gamma: 1.0 });
    let (x, weights): (_, Vec<f64>) =
        (data.dense(), (0..4500).map(|row| f64::from(1 + row % 3)).collect());
    let (nu, mass) = (0.6, 9000.0);
    let assert_solved = |beta: &[f64], sum: f64, certificate: Certificate| {
        let sums = [beta.iter().sum(), beta.iter().map(|beta| beta.abs()).sum()];
        assert_close(&sums, &[sum, nu * mass], 1e-7);
        assert!(certificate.kkt_violation <= 1e-3, "{certificate:?}");
    };
    let model = Svr::new(kernel).nu(nu).fit_weighted(&x, &data.targets, &weights).unwrap().model;
    let certificate = model.certify_weighted(&x, &data.targets, &weights).unwrap();
    assert_solved(model.coefficients(), 0.0, certificate);
    let model = OneClass::new(kernel).nu(nu).fit_weighted(&x, &weights).unwrap().model;
    assert_solved(model.coefficients(), nu * mass, model.certify_weighted(&x, &weights).unwrap());
    let model = Svc::new(kernel).nu(nu).fit_weighted(&x, &data.labels, &weights).unwrap().model;
    let pair = model.pairs().next().unwrap();
    let beta: Vec<f64> = pair.coefficients().iter().map(|beta| beta / pair.cost_scale()).collect();
    assert_solved(&beta, 0.0, model.certify_weighted(&x, &data.labels, &weights).unwrap());
}

#[test]
fn mirrored_classes_whose_gradients_all_tie_do_not_stall() {
    let x: Vec<[f64; 2]> =
        (0..8000).map(|row| [[1.0, -1.0, 2.0, -2.0][row % 4], row as f64 * 1e-30]).collect();
    let labels: Vec<bool> = x.iter().map(|[x, _]| *x > 0.0).collect();
    let fit = Svc::new(Linear).nu(0.25).fit(&x, &labels).unwrap();
    assert_eq!(fit.report.status, Status::Optimal);
    assert_close(&fit.model.scores(&[[1.0, 0.0], [-2.0, 0.0]]).unwrap(), &[1.0, -2.0], 1e-6);
}

#[test]
fn class_weights_take_effect_under_nu() {
    let data = Data::new(1, 200, 3, 2, 1.0);
    let (x, svc) = (data.dense(), Svc::new(Rbf::new(1.0)).nu(0.45).tolerance(1e-9));
    let weights: Vec<f64> = data.labels.iter().map(|&label| [1.0, 3.0][label as usize]).collect();
    let by_class = svc.clone().class_weight(1, 3.0).fit(&x, &data.labels).unwrap().model;
    let by_row = svc.fit_weighted(&x, &data.labels, &weights).unwrap().model;
    assert_close(&by_class.scores(&x).unwrap(), &by_row.scores(&x).unwrap(), 1e-6);
    let plain = svc.fit(&x, &data.labels).unwrap().model;
    let [weighted, plain] =
        [by_class, plain].map(|model| model.predict(&x).unwrap().iter().sum::<u32>());
    assert!(weighted > plain + 10, "{weighted} against {plain}");
}

#[test]
fn too_large_a_nu_is_refused_with_the_largest_that_works() {
    let x: Vec<[f64; 1]> = (0..12).map(|row| [f64::from(row)]).collect();
    let labels = [0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2];
    let error = Svc::new(Linear).nu(0.51).fit(&x, &labels).unwrap_err();
    assert_eq!(error, Error::NuTooLarge { largest: 0.5 });
    let fit = Svc::new(Linear).nu(0.5).fit(&x, &labels).unwrap();
    assert_eq!(fit.report.status, Status::Optimal);
    assert!(fit.model.scores(&x).unwrap().iter().all(|score| score.is_finite()));
    for bad in [0.0, 1.5, f64::NAN] {
        assert!(OneClass::new(Linear).nu(bad).fit(&x).unwrap_err().to_string().contains("ν must"));
    }
}

#[test]
fn classes_that_overlap_by_more_than_nu_have_no_margin() {
    let data = Data::new(3, 2000, 3, 2, 1.0);
    let fit = Svc::new(Linear).nu(0.05).fit(&data.rows, &data.labels).unwrap();
    assert_eq!(fit.report.status, Status::Infeasible);
}

#[test]
fn a_thin_tube_on_a_kernel_of_low_rank_keeps_the_bound_on_the_norm() {
    let data = Data::new(8736181151950107543, 23, 2, 2, 1.0);
    let kernel = Polynomial::new(3, 1.0834010004007595, 0.906957512496032);
    let svr = Svr::new(kernel).c(12.327863325802605).nu(0.7736493746501438).tolerance(TIGHT);
    let model = svr.fit(&data.rows, &data.targets).unwrap().model;
    let certificate = model.certify(&data.rows, &data.targets).unwrap();
    assert!(certificate.primal_objective - certificate.dual_objective < 1e-4, "{certificate:?}");
}
