use mercer_nystrom::*;

use crate::plain::*;

const KERNEL: Rbf = Rbf { gamma: 2.0 };

fn iterations(count: u64) -> Limits {
    Limits { iterations: Some(count), ..Limits::default() }
}

/// The certificate has the model's true objective, and brackets the true optimum.
fn assert_certified(plain: &Plain<'_>, alpha: &[&[f64]], report: Report, is_stopped: bool) {
    let Certificate { primal_objective, dual_objective, .. } = report.certificate;
    let (optimum, slack) = (plain.optimum(), 1e-7 * primal_objective);
    assert_near(&[primal_objective], &[plain.at(&alpha.concat()).0], slack);
    assert!(dual_objective <= optimum + slack, "{report:?} against {optimum}");
    assert_eq!(report.status, if is_stopped { Status::IterationLimit } else { Status::Optimal });
    assert_eq!(primal_objective > optimum + slack, is_stopped, "{report:?} against {optimum}");
}

#[test]
fn with_every_row_a_landmark_ridge_is_the_closed_form() {
    let (x, y, weights) = data(150);
    let mean = dot(&y, &weights) / weights.iter().sum::<f64>();
    let mut matrix = kernel_table(&KERNEL, (&x).into(), (&x).into());
    (0..150).for_each(|at| matrix[at][at] += 0.01 / weights[at]);
    let alpha = solve(matrix, y.iter().map(|y| y - mean).collect());

    let ridge = KernelRidge::new(KERNEL).lambda(0.01).tolerance(1e-12);
    let fit = ridge.fit_weighted(&x, &y, &weights).unwrap();
    assert_eq!(fit.report.status, Status::Optimal);
    assert_near(fit.model.coefficients()[0], &alpha, 1e-4);
    let new = [[0.1, 0.2, 0.3], [9.0, 9.0, 9.0]];
    let at_new = kernel_table(&KERNEL, (&new).into(), (&x).into());
    assert_near(&fit.model.predict(&new).unwrap(), &[dot(&at_new[0], &alpha) + mean, mean], 1e-5);
}

#[test]
fn ridge_on_landmarks_has_a_true_certificate_even_when_stopped() {
    let (x, y, weights) = data(803);
    for limit in [1, 1000] {
        let ridge = KernelRidge::new(KERNEL).lambda(0.1).landmarks(21).tolerance(1e-9);
        let Fit { model, report } =
            ridge.limits(iterations(limit)).fit_weighted(&x, &y, &weights).unwrap();
        let plain = Plain {
            k_nm: kernel_table(&KERNEL, (&x).into(), model.landmarks()),
            k_mm: kernel_table(&KERNEL, model.landmarks(), model.landmarks()),
            lambda: 0.1,
            weights: &weights,
            intercepts: model.intercepts(),
            loss: &|s, row| (0.5 * (s[0] - y[row]).powi(2), vec![s[0] - y[row]], vec![vec![1.0]]),
        };
        assert_eq!(model.landmarks().rows(), 21);
        assert_certified(&plain, &model.coefficients(), report, limit == 1);
    }
}

#[test]
fn logistic_and_softmax_fits_agree_with_a_plain_newton() {
    for (rows, classes, limit) in
        [(30, 2, 999), (30, 3, 999), (400, 2, 999), (400, 3, 999), (400, 3, 2)]
    {
        let (x, y, weights) = data(rows);
        let labels = classes_of(&y, classes);
        let logistic = KernelLogistic::new(KERNEL).lambda(0.3).landmarks(30).tolerance(1e-9);
        let Fit { model, report } =
            logistic.limits(iterations(limit)).fit_weighted(&x, &labels, &weights).unwrap();
        let plain = Plain {
            k_nm: kernel_table(&KERNEL, (&x).into(), model.landmarks()),
            k_mm: kernel_table(&KERNEL, model.landmarks(), model.landmarks()),
            lambda: 0.3,
            weights: &weights,
            intercepts: model.intercepts(),
            loss: &|scores, row| cross_entropy(scores, labels[row]),
        };
        assert_certified(&plain, &model.coefficients(), report, limit == 2);
        let first = model.probabilities(&x[0]).unwrap()[labels[0]];
        assert_near(
            &[-first.ln()],
            &[cross_entropy(&model.scores(&x[0]).unwrap(), labels[0]).0],
            1e-12,
        );
    }
}

#[test]
fn far_from_the_data_the_probabilities_are_the_classes_shares() {
    let (x, labels) = ([[0.0], [1.0], [2.0], [3.0]], ["b", "a", "c", "c"]);
    let far = |it: KernelLogistic<Rbf, &str>| {
        it.fit(&x, &labels).unwrap().model.probabilities(&[99.0]).unwrap()
    };
    assert_near(&far(KernelLogistic::new(KERNEL)), &[0.25, 0.25, 0.5], 1e-12);
    assert_near(&far(KernelLogistic::new(KERNEL).balanced()), &[1.0 / 3.0; 3], 1e-12);
}

#[test]
fn folds_fitted_together_equal_folds_fitted_without_their_held_out_rows() {
    let (x, y, _) = data(90);
    let labels = classes_of(&y, 3);
    let weights =
        [0, 1, 2].map(|fold| Vec::from_iter((0..90).map(|row| f64::from(row / 30 != fold))));
    let ridge = KernelRidge::new(KERNEL).lambda(0.1).tolerance(1e-12);
    let other = Vec::from_iter(y.iter().map(|y| 1.0 - y));
    let pairs = Vec::from_iter([&other, &other, &y].into_iter().zip(&weights));
    let together = ridge.fit_each(&x, &pairs).unwrap()[2].model.predict(&x).unwrap();
    assert_near(
        &together,
        &ridge.fit(&x[..60], &y[..60]).unwrap().model.predict(&x).unwrap(),
        1e-4,
    );
    let logistic = KernelLogistic::new(KERNEL).lambda(0.1).tolerance(1e-12);
    let together = logistic.fit_each(&x, &labels, &weights).unwrap()[0].model.scores(&x).unwrap();
    assert_near(
        &together,
        &logistic.fit(&x[30..], &labels[30..]).unwrap().model.scores(&x).unwrap(),
        1e-4,
    );
}

#[test]
fn several_targets_equal_each_alone_whatever_their_scales() {
    let (x, y, weights) = data(200);
    let small: Vec<f64> = x.iter().map(|x| 1e-40 * x[1]).collect();
    let ridge = KernelRidge::new(KERNEL).landmarks(40).tolerance(1e-12);
    let both =
        ridge.fit_targets(&x, &[&y, &small], &weights).unwrap().model.predict(&x[7]).unwrap();
    let alone =
        |y: &[f64]| ridge.fit_weighted(&x, y, &weights).unwrap().model.predict(&x[7]).unwrap()[0];
    assert_near(&[both[0], 1e40 * both[1]], &[alone(&y), 1e40 * alone(&small)], 1e-4);
}

#[test]
fn recomputing_the_kernel_gives_the_bits_that_keeping_it_does() {
    let (x, y, _) = data(1000);
    let fit = |memory| {
        let ridge =
            KernelRidge::new(KERNEL).landmarks(50).limits(Limits { memory, ..Limits::default() });
        ridge.fit(&x, &y).unwrap().model.coefficients().concat()
    };
    assert!(fit(0) == fit(1 << 30) && fit(0) == fit(150_000));
}

#[test]
fn a_searched_and_scaled_model_is_saved_and_loaded() {
    let (x, y, _) = data(100);
    let labels = classes_of(&y, 3);
    let scaled = |lambda| WithScaling::new(KernelLogistic::new(Rbf::new(0.3)).lambda(lambda));
    let model = GridSearch::new([1e6, 0.1], scaled).fit(&x, &labels).unwrap().model;
    let file = tempfile::tempdir().unwrap();
    model.save(file.path().join("model")).unwrap();
    let loaded = ScaledModel::<KernelLogisticModel<Rbf, usize>>::load(file.path().join("model"));
    let predicted = loaded.unwrap().predict(&x).unwrap();
    assert_eq!(predicted, model.predict(&x).unwrap());
    assert!(predicted.iter().zip(&labels).filter(|(said, truth)| said == truth).count() > 75);
}

#[test]
fn a_model_recomputes_its_certificate_from_its_training_rows_alone() {
    let (x, y, weights) = data(300);
    let agree = |found: Certificate, Report { certificate: own, .. }| {
        let figures = |it: Certificate| [it.primal_objective, it.duality_gap];
        assert_near(&figures(found), &figures(own), 1e-9 * own.primal_objective);
    };
    for (landmarks, classes) in [(21, 2), (300, 3)] {
        let ridge = KernelRidge::new(KERNEL).lambda(0.1).landmarks(landmarks).limits(iterations(1));
        let Fit { model, report } = ridge.fit_weighted(&x, &y, &weights).unwrap();
        agree(model.certify_weighted(&x, &y, &weights).unwrap(), report);
        let moved = Vec::from_iter(x.iter().map(|x| x.map(|x| x + 1.0)));
        assert_eq!(model.certify_weighted(&moved, &y, &weights), Err(Error::OtherData));

        let mut labels = classes_of(&y, classes);
        let logistic = KernelLogistic::new(KERNEL).landmarks(landmarks).balanced();
        let Fit { model, report } = logistic.fit_weighted(&x, &labels, &weights).unwrap();
        agree(model.certify_weighted(&x, &labels, &weights).unwrap(), report);
        labels.reverse();
        assert!(model.certify_weighted(&x, &labels, &weights).unwrap().relative_gap() > 0.01);
    }
}

#[test]
fn learnt_scales_help_a_kernel_model_and_travel_with_it() {
    let noise = |row: usize, column: usize| ((8 * row + column) as f64).powf(2.5).sin();
    let x: Vec<[f64; 8]> = (0..300).map(|row| std::array::from_fn(|at| noise(row, at))).collect();
    let y: Vec<f64> = x.iter().map(|x| (4.0 * x[3]).sin()).collect();
    let (train, new) = x.split_at(150);
    let learnt = ScaleLearning::new().batch_size(64).fit(train, &y[..150]).unwrap();
    let ridge = KernelRidge::new(learnt.kernel).lambda(learnt.noise);
    let scaled = WithScaling::new(ridge.clone()).scaler(learnt.scaler());
    let error =
        |found: Vec<f64>| found.iter().zip(&y[150..]).map(|(a, b)| (a - b).abs()).sum::<f64>();
    let plain = error(ridge.fit(train, &y[..150]).unwrap().model.predict(new).unwrap());
    let better = error(scaled.fit(train, &y[..150]).unwrap().model.predict(new).unwrap());
    assert!(better < 0.1 * plain, "{better} against {plain}");
}
