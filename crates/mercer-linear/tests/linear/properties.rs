use mercer_linear::*;
use proptest::prelude::*;
use proptest::sample::select;

use crate::data::{CLASSIFIERS, Data, INTERCEPTS, REGRESSORS, methods};
use crate::naive::{self, check, is_close, point};

const TIGHT: f64 = 1e-9;

/// Narrow and wide, dense and sparse, and in each precision that the packing tells apart.
fn data(classes: std::ops::Range<usize>) -> impl Strategy<Value = Data> {
    let cols = prop_oneof![3 => 1..8usize, 1 => 150..200usize];
    let shapes = (any::<u64>(), (8..40usize, cols), classes, select(&[0.3, 1.0]), 0..3);
    shapes.prop_map(|(seed, shape, classes, density, kind)| {
        Data::new(seed, shape, classes, density).map(|_, value| match kind {
            0 => value,
            1 => f64::from(value as f32),
            _ => f64::from(value > 0.3),
        })
    })
}

fn cost() -> impl Strategy<Value = f64> {
    (-2.0..1.0f64).prop_map(|power| 10f64.powf(power))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn every_method_minimises_the_regularised_loss_of_a_classifier(
        data in data(2..4), (loss, penalty) in select(&CLASSIFIERS), b in select(&INTERCEPTS), c in cost(),
    ) {
        let objective = |p: &_| naive::penalty(p, penalty, b) + c * naive::class_loss(p, &data, loss);
        let mut reached = Vec::new();
        for &method in methods(penalty, b) {
            let settings = Classifier::new(loss).penalty(penalty).intercept(b).c(c).method(method);
            let fit = settings.tolerance(TIGHT).fit(&data.rows, &data.labels)?;
            check(&fit.report, &point(fit.model.functions(), &data), objective);
            prop_assert!(fit.model.certify(&data.rows, &data.labels)?.relative_gap() <= 2.0 * TIGHT);
            reached.push(fit.report.certificate.primal_objective);
        }
        prop_assert!(reached.iter().all(|&value| is_close(value, reached[0], 2.0 * TIGHT)));
    }

    #[test]
    fn every_method_minimises_the_regularised_loss_of_a_regression(
        data in data(2..3), (loss, penalty) in select(&REGRESSORS), b in select(&INTERCEPTS), c in cost(),
        tube in select(&[0.0, 0.2]),
    ) {
        let objective =
            |p: &_| naive::penalty(p, penalty, b) + c * naive::regression_loss(p, &data, loss, tube);
        for &method in methods(penalty, b) {
            let settings = Regressor::new(loss).penalty(penalty).intercept(b).c(c).epsilon(tube);
            let fit = settings.method(method).tolerance(TIGHT).fit(&data.rows, &data.targets)?;
            check(&fit.report, &point(fit.model.functions(), &data), objective);
            prop_assert!(fit.model.certify(&data.rows, &data.targets)?.relative_gap() <= 2.0 * TIGHT);
        }
    }

    #[test]
    fn the_soft_margin_objective_equals_the_regularised_hinge_loss(data in data(2..3), c in cost()) {
        let settings = Classifier::new(Loss::Hinge).intercept(Intercept::Free).c(c).tolerance(TIGHT);
        let fit = settings.fit(&data.rows, &data.labels)?;
        let point = point(fit.model.functions(), &data);
        // Σ hinge + λ‖w‖² with λ = 1/2C, against the soft margin's dual.
        let squared_norm = 2.0 * naive::penalty(&point, Penalty::L2, Intercept::Free);
        let regularised = naive::class_loss(&point, &data, Loss::Hinge) + squared_norm / (2.0 * c);
        prop_assert!(is_close(c * regularised, fit.report.certificate.dual_objective, 2.0 * TIGHT));
    }

    #[test]
    fn crammer_and_singer_minimise_their_loss(data in data(2..5), c in cost()) {
        let (loss, b) = (Loss::CrammerSinger, Intercept::default());
        let fit = Classifier::new(loss).c(c).tolerance(1e-7).fit(&data.rows, &data.labels)?;
        let mut point = point(fit.model.functions(), &data);
        if let [function] = &point[..] {
            point = [-0.5, 0.5].map(|half| function.iter().map(|w| half * w).collect()).into();
        }
        let objective = |p: &_| naive::penalty(p, Penalty::L2, b) + c * naive::class_loss(p, &data, loss);
        check(&fit.report, &point, objective);
        prop_assert!(fit.model.certify(&data.rows, &data.labels)?.relative_gap() <= 2e-7);
    }

    #[test]
    fn nu_bounds_the_outliers_and_the_support_vectors(data in data(2..3), nu in 0.05..1.0f64) {
        let data = data.map(|_, value| value + 1.5);
        let fit = OneClass::new(nu).tolerance(TIGHT).fit(&data.rows)?;
        let total = nu * data.rows.len() as f64;
        let objective = |p: &naive::Point| {
            let slack = data.rows.iter().map(|row| (-naive::score(&p[0], row)).max(0.0));
            let rho = -p[0].last().unwrap();
            naive::penalty(p, Penalty::L2, Intercept::Free) - total * rho + slack.sum::<f64>()
        };
        check(&fit.report, &point(fit.model.functions(), &data), objective);
        let outside = fit.model.scores(&data.rows)?.into_iter().filter(|&score| score < -1e-6);
        prop_assert!(outside.count() as f64 <= total && total <= fit.parts[0].support_vectors as f64);
        prop_assert!(fit.model.certify(&data.rows)?.relative_gap() <= 2.0 * TIGHT);
    }

    #[test]
    fn a_weight_equals_so_many_copies_of_the_row(
        data in data(2..4), (loss, penalty) in select(&CLASSIFIERS), class_weight in 1..3usize,
    ) {
        let weights: Vec<_> = (0..data.rows.len()).map(|row| [1, 1, 2, 2, 0][row % 5]).collect();
        let copies = |row: usize| weights[row] * if data.labels[row] == 0 { class_weight } else { 1 };
        let rows: Vec<_> = (0..weights.len()).flat_map(|row| vec![row; copies(row)]).collect();
        let (repeated, weights) = (data.select(&rows), weights.iter().map(|&w| w as f64));
        let settings = Classifier::new(loss).penalty(penalty).tolerance(TIGHT);
        let plain = settings.fit(&repeated.rows, &repeated.labels)?.report.certificate;
        let settings = settings.class_weight(0, class_weight as f64);
        let fit = settings.fit_weighted(&data.rows, &data.labels, &weights.collect::<Vec<_>>())?;
        prop_assert!(is_close(fit.report.certificate.primal_objective, plain.primal_objective, 1e-8));
    }

    #[test]
    fn sparse_equals_dense_however_far_out_the_columns_are(
        data in data(2..4), (loss, penalty) in select(&CLASSIFIERS), stride in select(&[1, 20_000_000]),
    ) {
        let settings = Classifier::new(loss).penalty(penalty);
        let (dense, sparse) = (data.rows.clone(), data.sparse(stride));
        let (a, b) = (settings.fit(&dense, &data.labels)?, settings.fit(&sparse, &data.labels)?);
        prop_assert_eq!(a.model.scores(&dense)?, b.model.scores(&sparse)?);
    }

    #[test]
    fn a_fit_that_is_cut_short_still_brackets_the_optimum(
        data in data(2..4), (loss, penalty) in select(&CLASSIFIERS), b in select(&INTERCEPTS),
        steps in 0..3u64,
    ) {
        let settings = Classifier::new(loss).penalty(penalty).intercept(b).tolerance(TIGHT);
        let best = settings.fit(&data.rows, &data.labels)?.report.certificate;
        let limits = Limits { iterations: Some(steps), ..Limits::default() };
        let fit = settings.limits(limits).fit(&data.rows, &data.labels)?;
        let bare = fit.model.without_multipliers().certify(&data.rows, &data.labels)?;
        for rough in [fit.report.certificate, bare] {
            prop_assert!(rough.dual_objective <= best.primal_objective + 1e-9);
            prop_assert!(best.dual_objective <= rough.primal_objective + 1e-9);
        }
        let is_met = fit.report.certificate.relative_gap() <= TIGHT;
        prop_assert!(is_met || fit.report.status == Status::IterationLimit);
    }
}
