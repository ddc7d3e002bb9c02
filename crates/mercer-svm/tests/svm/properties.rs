use mercer_store::{Reader, Section, Writer};
use mercer_svm::*;
use proptest::prelude::*;

use crate::data::{Data, assert_close};
use crate::judge;

const TIGHT: f64 = 1e-9;

pub(crate) fn config() -> ProptestConfig {
    ProptestConfig { max_shrink_iters: 64, ..ProptestConfig::with_cases(32) }
}

/// What makes a data set. Proptest prints this, which is shorter than the data.
pub(crate) type Recipe = (u64, usize, (usize, f64), u32);

/// Sizes on both sides of the working set's, and a shape for each layout of points.
pub(crate) fn recipe() -> impl Strategy<Value = Recipe> {
    let shape = prop_oneof![
        (1..12usize, Just(1.0)),
        (100..150usize, Just(1.0)),
        (30..90usize, Just(0.15)),
        Just((1200, 0.04))
    ];
    (any::<u64>(), prop_oneof![8..40usize, 300..900usize], shape, 2..4u32)
}

pub(crate) fn make((seed, count, (width, density), classes): Recipe) -> Data {
    Data::new(seed, if width > 1000 { count / 2 + 4 } else { count }, width, classes, density)
}

pub(crate) fn convex_kernel() -> impl Strategy<Value = StandardKernel> {
    prop_oneof![
        Just(StandardKernel::Linear),
        (1..5u32, 0.1..1.5, 0.0..1.5)
            .prop_map(|(degree, gamma, coef0)| StandardKernel::Polynomial { degree, gamma, coef0 }),
        (-1.0..2.5f64).prop_map(|power| StandardKernel::Rbf { gamma: 10f64.powf(power) }),
        (0.2..4.0).prop_map(|gamma| StandardKernel::Rbf { gamma }),
        (0.2..4.0).prop_map(|gamma| StandardKernel::Laplace { gamma }),
        (0.2..4.0).prop_map(|gamma| StandardKernel::Matern { gamma }),
    ]
}

fn any_kernel() -> impl Strategy<Value = StandardKernel> {
    let sigmoid =
        (0.05..2.0, -1.0..1.0).prop_map(|(gamma, coef0)| StandardKernel::Sigmoid { gamma, coef0 });
    prop_oneof![4 => convex_kernel(), 1 => sigmoid]
}

pub(crate) fn cost() -> impl Strategy<Value = f64> {
    (-2.0..3.0f64).prop_map(|power| 10f64.powf(power))
}

fn expected_status(kernel: StandardKernel) -> Status {
    if kernel.is_positive_semidefinite() { Status::Optimal } else { Status::Stationary }
}

fn tight_scores(svc: Svc<StandardKernel, u32>, x: &Matrix, y: &[u32], at: &Matrix) -> Vec<f64> {
    svc.tolerance(TIGHT).fit(x, y).unwrap().model.scores(at).unwrap()
}

pub(crate) fn in_pool<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub(crate) fn reload<T: serde::Serialize + serde::de::DeserializeOwned>(model: &T) -> T {
    let (section, mut file) = (Section::required("model", 1), Vec::new());
    Writer::new().add(section, model).write_to(&mut file).unwrap();
    Reader::read_from(&file[..]).unwrap().take(section).unwrap().unwrap()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_classifier_meets_the_kkt_conditions_and_its_certificate_is_true(recipe in recipe(), kernel in any_kernel(), c in cost(), tolerance in prop_oneof![Just(1e-3), Just(1e-6)]) {
        let data = make(recipe);
        let fit = Svc::new(kernel).c(c).class_weight(1, 3.0).tolerance(tolerance).fit(&data.rows, &data.labels).unwrap();
        let verdict = judge::classifier(&fit.model, &data, |row| if data.labels[row] == 1 { 3.0 * c } else { c });
        prop_assert_eq!(fit.report.status, expected_status(kernel));
        prop_assert!(verdict.violation <= tolerance);
        verdict.assert_matches(fit.report.certificate, 1e-8);
        verdict.assert_matches(fit.model.certify(&data.rows, &data.labels).unwrap(), 1e-8);
    }

    #[test]
    fn a_regression_meets_the_kkt_conditions_and_its_certificate_is_true(recipe in recipe(), kernel in any_kernel(), c in cost(), epsilon in prop_oneof![Just(0.0), 0.01..0.6]) {
        let data = make(recipe);
        let fit = Svr::new(kernel).c(c).epsilon(epsilon).fit(data.sparse(1).view(), &data.targets).unwrap();
        let verdict = judge::regression(&fit.model, &data, c);
        prop_assert_eq!(fit.report.status, expected_status(kernel));
        prop_assert!(verdict.violation <= 1e-3);
        verdict.assert_matches(fit.report.certificate, 1e-8);
        verdict.assert_matches(fit.model.certify(data.sparse(1).view(), &data.targets).unwrap(), 1e-8);
    }

    #[test]
    fn repeated_rows_each_meet_the_kkt_conditions(seed: u64, rows in 20..700usize, kernel in any_kernel(), c in cost()) {
        let mut data = Data::new(seed, rows, 4, 2, 1.0).map(|value| (2.0 * value).round() / 2.0);
        data.targets.iter_mut().for_each(|target| *target = target.round());
        let fit = Svc::new(kernel).c(c).tolerance(1e-6).fit(&data.rows, &data.labels).unwrap();
        judge::classifier(&fit.model, &data, |_| c).assert_matches(fit.report.certificate, 1e-8);
        prop_assert!(fit.report.certificate.kkt_violation <= 1e-6);
        let fit = Svr::new(kernel).c(c).tolerance(1e-6).fit(data.sparse(1).view(), &data.targets).unwrap();
        judge::regression(&fit.model, &data, c).assert_matches(fit.report.certificate, 1e-8);
        prop_assert!(fit.report.certificate.kkt_violation <= 1e-6);
    }

    #[test]
    fn weak_duality_brackets_the_optimum_wherever_the_solver_stops(recipe in recipe(), kernel in convex_kernel(), c in cost(), steps in 0..600u64) {
        let (data, svc) = (make(recipe), Svc::new(kernel).c(c));
        let optimum = svc.clone().tolerance(1e-7).fit(&data.rows, &data.labels).unwrap().report.certificate;
        let early = svc.limits(Limits { iterations: Some(steps), ..Limits::default() }).fit(&data.rows, &data.labels).unwrap();
        let (bounds, rounding) = (early.report.certificate, 1e-9 * optimum.primal_objective);
        prop_assert!(bounds.dual_objective <= optimum.primal_objective + rounding);
        prop_assert!(optimum.dual_objective <= bounds.primal_objective + rounding);
        prop_assert!(bounds.duality_gap.unwrap() >= 0.0);
        judge::stopped_classifier(&early.model, &data, c).assert_matches(bounds, 1e-8);
    }

    #[test]
    fn scores_and_classes_follow_the_definition(recipe in recipe(), kernel in any_kernel(), c in cost()) {
        let (data, test) = (make(recipe), make((!recipe.0, 150, recipe.2, recipe.3)));
        let model = Svc::new(kernel).c(c).fit(&data.rows, &data.labels).unwrap().model;
        let (mut scores, library) = (Vec::new(), model.scores(&test.rows).unwrap());
        for x in &test.rows {
            scores.extend(model.pairs().map(|pair| judge::weighted_sum(kernel, &data, &pair.support(), pair.coefficients(), x) + pair.bias()));
        }
        assert_close(&library, &scores, 1e-10 * c.max(1.0));
        // A score that is 0 but for rounding may fall either way, so vote by the library's.
        prop_assert_eq!(model.predict(test.sparse(1).view()).unwrap(), judge::winners(recipe.3, &library));
    }

    #[test]
    fn the_order_of_the_rows_does_not_matter(recipe in recipe(), kernel in convex_kernel(), c in cost(), turn in 1..8usize) {
        let (data, svc) = (make(recipe), Svc::new(kernel).c(c));
        let mut order: Vec<usize> = (0..data.rows.len()).rev().collect();
        order.rotate_left(turn);
        let (x, shuffled) = (data.dense(), data.select(&order));
        assert_close(&tight_scores(svc.clone(), &x, &data.labels, &x), &tight_scores(svc, &shuffled.dense(), &shuffled.labels, &x), 1e-4);
    }

    #[test]
    fn weight_two_is_a_repeated_row_and_weight_zero_an_absent_one(recipe in recipe(), kernel in convex_kernel(), c in cost()) {
        let data = make(recipe);
        let copies: Vec<usize> = (0..data.rows.len()).map(|row| [1, 2, 1, 1, 0][row % 5]).collect();
        let weights: Vec<f64> = copies.iter().map(|&copies| copies as f64).collect();
        let repeated = data.select(&copies.iter().enumerate().flat_map(|(row, &copies)| vec![row; copies]).collect::<Vec<_>>());
        let (x, svc, svr) = (data.dense(), Svc::new(kernel).c(c).balanced(), Svr::new(kernel).c(c).tolerance(TIGHT));
        let weighted = svc.clone().tolerance(TIGHT).fit_weighted(&x, &data.labels, &weights).unwrap().model;
        prop_assert!(weighted.support().iter().all(|&row| copies[row] > 0));
        assert_close(&weighted.scores(&x).unwrap(), &tight_scores(svc, &repeated.dense(), &repeated.labels, &x), 1e-4);
        let fits = [svr.fit_weighted(&x, &data.targets, &weights), svr.fit(&repeated.rows, &repeated.targets)];
        let [weighted, repeated] = fits.map(|fit| fit.unwrap().model.predict(&x).unwrap());
        assert_close(&weighted, &repeated, 1e-4);
    }

    #[test]
    fn sparse_input_gives_what_dense_input_does(recipe in recipe(), kernel in convex_kernel(), c in cost(), spread in prop_oneof![Just(1), Just(1_000_000)]) {
        let (data, svc) = (make(recipe), Svc::new(kernel).c(c));
        let [dense, sparse] = [data.dense(), data.sparse(spread)].map(|x| tight_scores(svc.clone(), &x, &data.labels, &x));
        assert_close(&dense, &sparse, 1e-4);
    }

    #[test]
    fn memory_threads_and_shrinking_change_only_the_speed(recipe in recipe(), kernel in convex_kernel(), c in cost(), memory in prop_oneof![Just(0), 1000..400_000usize], threads in 1..5usize, shrinking: bool) {
        let (data, svc) = (make(recipe), Svc::new(kernel).c(c));
        let (x, limited) = (data.dense(), svc.clone().shrinking(shrinking).limits(Limits { memory, ..Limits::default() }));
        let [first, second] = [(); 2].map(|()| in_pool(threads, || tight_scores(limited.clone(), &x, &data.labels, &x)));
        assert_close(&first, &second, 0.0);
        assert_close(&first, &tight_scores(svc, &x, &data.labels, &x), 1e-4);
    }

    #[test]
    fn a_loaded_model_gives_the_same_bits(recipe in recipe(), kernel in any_kernel()) {
        let data = make(recipe);
        let x = if recipe.0 % 2 == 0 { data.dense() } else { data.sparse(3) };
        let classifier = Svc::new(kernel).fit(&x, &data.labels).unwrap().model;
        let loaded: SvcModel<StandardKernel, u32> = reload(&classifier);
        prop_assert_eq!(loaded.scores(&x), classifier.scores(&x));
        prop_assert_eq!(loaded.predict(&x), classifier.predict(&x));
        let regression = Svr::new(kernel).fit(&x, &data.targets).unwrap().model;
        prop_assert_eq!(reload::<SvrModel<StandardKernel>>(&regression).predict(&x), regression.predict(&x));
    }
}
