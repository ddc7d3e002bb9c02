//! Inputs on which other tools hang, or are silently wrong.

use std::time::Duration;

use mercer_svm::*;

use crate::data::{Data, assert_close};
use crate::judge;
use crate::properties::reload;

/// A fit that hangs fails its test by its status.
fn svc<K: Kernel + Clone>(kernel: K) -> Svc<K, u32> {
    Svc::new(kernel).limits(Limits { time: Some(Duration::from_secs(60)), ..Limits::default() })
}

#[test]
fn two_close_points_far_from_the_origin_are_told_apart() {
    let x = [[1.0, 99999.0], [2.0, 99999.0]];
    let fit = svc(Polynomial::new(2, 1.0, 0.0)).fit(&x, &[0, 1]).unwrap();
    assert_eq!(fit.report.status, Status::Optimal);
    assert_close(&fit.model.scores(&x).unwrap(), &[-1.0, 1.0], 1e-3);
}

#[test]
fn kernel_values_past_f32_end_without_nan() {
    let data = Data::new(3, 150, 4, 3, 1.0).map(|value| 4.0 + 3.0 * value);
    let fit = svc(Polynomial::new(7, 4000.0, 0.0)).fit(&data.rows, &data.labels).unwrap();
    assert!(fit.report.status <= Status::PrecisionLimit, "{:?}", fit.report);
    assert!(fit.report.certificate.dual_objective >= 0.0, "{:?}", fit.report);
    assert!(fit.model.scores(&data.rows).unwrap().iter().all(|score| score.is_finite()));
}

#[test]
fn kernel_values_past_f64_are_an_error_that_suggests_scaling() {
    let error = svc(Polynomial::new(90, 4000.0, 0.0)).fit(&[[5.0], [7.0]], &[0, 1]).unwrap_err();
    assert!(error.to_string().contains("scale the features"));
    let model = svc(Polynomial::new(3, 1.0, 0.0)).fit(&[[5.0], [7.0]], &[0, 1]).unwrap().model;
    assert_eq!(model.predict(&[[1e120]]), Err(error));
}

#[test]
fn a_hard_margin_on_overlapping_classes_is_infeasible() {
    for (count, width, density) in [(40, 2, 1.0), (3000, 5, 1.0), (2000, 40, 0.1), (4000, 300, 1.0)]
    {
        let mut data = Data::new(4, count, width, 2, density);
        data.labels.iter_mut().step_by(5).for_each(|label| *label ^= 1);
        let report = svc(Linear).hard_margin().fit(&data.rows, &data.labels).unwrap().report;
        assert_eq!(report.status, Status::Infeasible, "{count} by {width}");
    }
}

#[test]
fn a_hard_margin_on_a_point_with_both_labels_is_infeasible() {
    let [wide, narrow] = [3.0, 300.0].map(|gamma| StandardKernel::Rbf { gamma });
    let kernels = [Linear.into(), wide, Polynomial::new(4, 1.0, 1.0).into(), narrow];
    for (kernel, count) in kernels.into_iter().flat_map(|kernel| [(kernel, 2), (kernel, 600)]) {
        let mut data = Data::new(5, count, 20, 2, 1.0);
        data.rows[count - 1] = data.rows[0].clone();
        let report = svc(kernel).hard_margin().fit(&data.rows, &data.labels).unwrap().report;
        assert_eq!(report.status, Status::Infeasible, "{kernel:?} on {count}");
    }
    let fit = svc(Linear).hard_margin().fit(&[[0.0], [0.0]], &[0, 1]).unwrap();
    assert_eq!(fit.report.status, Status::Infeasible);
}

#[test]
fn a_hard_margin_finds_a_thin_gap() {
    let mut data = Data::new(6, 2000, 3, 2, 1.0);
    for (row, &label) in data.rows.iter_mut().zip(&data.labels) {
        row[0] = (row[0].abs() + 1e-4) * if label == 1 { 1.0 } else { -1.0 };
    }
    // These four pin the boundary to the plane x₀ = 0.
    let pins = [(0, 0.0, 0.0), (1, 1.0, 0.0), (1, -1.0, 1.0), (1, -1.0, -1.0)];
    for (row, (label, y, z)) in pins.into_iter().enumerate() {
        (data.rows[row], data.labels[row]) =
            (vec![if label == 1 { 1e-4 } else { -1e-4 }, y, z], label);
    }
    let fit = svc(Linear).hard_margin().tolerance(1e-6).fit(&data.rows, &data.labels).unwrap();
    assert_eq!(fit.report.status, Status::Optimal);
    assert_close(&[fit.model.pairs().next().unwrap().margin()], &[2e-4], 1e-9);
}

#[test]
fn an_indefinite_kernel_ends_and_claims_no_optimum() {
    let table = [[0.0, 2.0, -1.0], [2.0, 1.0, 3.0], [-1.0, 3.0, -2.0]];
    let report = svc(Precomputed).fit(&table, &[0, 1, 1]).unwrap().report;
    assert_eq!((report.status, report.certificate.duality_gap), (Status::Stationary, None));
}

#[test]
fn a_large_c_on_large_features_reaches_the_optimum() {
    let data = Data::new(7, 700, 5, 2, 1.0).map(|value| 3e4 + 2e4 * value);
    for kernel in [Rbf::new(1e-9).into(), Polynomial::new(2, 1e-9, 1.0).into()] {
        let fit = svc(kernel).c(1e5).tolerance(1e-5).fit(&data.rows, &data.labels).unwrap();
        let verdict = judge::classifier(&fit.model, &data, |_| 1e5);
        assert_eq!(fit.report.status, Status::Optimal);
        assert!(verdict.primal - verdict.dual <= 1e-6 * verdict.dual, "{verdict:?}");
    }
}

#[test]
fn a_linear_kernel_on_large_features_gives_the_boundary_of_the_scaled_problem() {
    // Features 10⁴ times as large with C = 10⁵ are the small ones with C = 10¹³, where w has long settled.
    let small = Data::new(8, 600, 4, 2, 1.0);
    let large = small.clone().map(|value| 1e4 * value);
    let settled = svc(Linear).c(1e7).tolerance(1e-6).fit(&small.rows, &small.labels).unwrap();
    let fit = svc(Linear).c(1e5).fit(&large.rows, &large.labels).unwrap();
    assert!(fit.report.status <= Status::PrecisionLimit);
    let expected = settled.model.scores(&small.rows).unwrap();
    assert_close(&fit.model.scores(&large.rows).unwrap(), &expected, 0.05);
}

#[test]
fn rbf_does_not_care_where_the_origin_is() {
    let on_grid = |value: f64| (value * 1024.0).round() / 1024.0;
    let scores = |x: Matrix, labels: &[u32]| {
        svc(Rbf::new(2.0)).tolerance(1e-9).fit(&x, labels).unwrap().model.scores(&x).unwrap()
    };
    for (width, density) in [(3, 1.0), (400, 0.02)] {
        let near = Data::new(9, 400, width, 2, density).map(on_grid);
        let mut far = near.clone();
        far.rows.iter_mut().for_each(|row| row[0] += 1.7e9);
        let expected = scores(near.dense(), &near.labels);
        assert_close(&scores(far.sparse(1), &far.labels), &expected, 1e-6);
    }
}

#[test]
fn a_linear_kernel_does_not_care_where_the_origin_is() {
    let near = Data::new(9, 300, 3, 3, 1.0).map(|value| (value * 1024.0).round() / 1024.0);
    let mut far = near.clone();
    far.rows.iter_mut().for_each(|row| (row[0], row[2]) = (row[0] + 1.7e9, row[2] - 3e6));
    let separable: Vec<u32> = near.rows.iter().map(|row| u32::from(row[0] > row[1])).collect();
    let scores = |x: Matrix| {
        let (soft, mut all) = (svc(Linear).tolerance(1e-7), Vec::new());
        let [nu, hard] = [soft.clone().nu(0.6), soft.clone().hard_margin()];
        for (svc, labels) in [(&soft, &near.labels), (&nu, &near.labels), (&hard, &separable)] {
            let Fit { model, report, .. } = svc.fit(&x, labels).unwrap();
            assert_eq!(report.status, Status::Optimal);
            assert!(model.certify(&x, labels).unwrap().kkt_violation < 1e-3);
            assert_eq!(reload(&model).predict(&x), model.predict(&x));
            all.extend(reload(&model).scores(&x).unwrap());
        }
        let svr = Svr::new(Linear).tolerance(1e-7);
        let Tuned { trials, fit } =
            svr.tune(&Search::grid().c([0.1, 1.0]), &x, &near.targets).unwrap();
        [all, fit.model.predict(&x).unwrap(), vec![trials.best.unwrap().score]].concat()
    };
    let expected = scores(near.dense());
    assert_close(&scores(far.dense()), &expected, 1e-3);
    assert_close(&scores(far.sparse(2)), &expected, 1e-3);
}

#[test]
fn a_tube_that_holds_every_target_gives_a_constant_model() {
    let svr = Svr::new(Rbf::new(1.0)).epsilon(10.0);
    let fit = svr.fit(&[[0.0], [1.0], [2.0]], &[1.0, 2.0, 5.0]).unwrap();
    assert_eq!((fit.report.status, fit.model.support().len()), (Status::Optimal, 0));
    assert_eq!(fit.model.predict(&[[0.5], [90.0]]).unwrap(), [3.0, 3.0]);
}

#[test]
fn features_unseen_in_training_count_in_a_distance() {
    for (width, density, spread, gamma) in
        [(4, 1.0, 1, 1.0), (4, 1.0, 1, 200.0), (60, 0.1, 1, 1.0), (4, 1.0, 400_000_000, 1.0)]
    {
        let (data, kernel) = (Data::new(10, 50, width, 2, density), StandardKernel::Rbf { gamma });
        let model = svc(kernel).fit(data.sparse(spread).view(), &data.labels).unwrap().model;
        let pair = model.pairs().next().unwrap();
        let mut wider = data.clone();
        wider.rows.iter_mut().for_each(|row| row.push(0.1));
        let (support, beta) = (pair.support(), pair.coefficients());
        let sums = data.rows.iter().map(|x| judge::weighted_sum(kernel, &data, &support, beta, x));
        let expected: Vec<f64> =
            sums.map(|sum| sum * (-gamma * 0.01).exp() + pair.bias()).collect();
        assert_close(&model.scores(wider.sparse(spread).view()).unwrap(), &expected, 1e-12);
    }
}

#[test]
fn a_score_too_small_for_f32_still_gives_its_class() {
    let model = svc(Rbf::new(1.0)).tolerance(1e-12).fit(&[[-1.0], [1.0]], &[0, 1]).unwrap().model;
    assert_eq!(model.predict(&[[-1e-10], [1e-10]]).unwrap(), [0, 1]);
    assert_eq!(model.scores(&[[1e200]]).map(|scores| scores[0].abs() < 1e-9), Ok(true));
}

#[test]
fn rows_with_no_features_are_points_at_the_origin() {
    let x = Matrix::sparse::<f64>(vec![0; 4], vec![], vec![], 0).unwrap();
    let fit = svc(Rbf::new(1.0)).fit(&x, &[0, 1, 1]).unwrap();
    assert_eq!(fit.report.status, Status::Optimal);
    assert_eq!(fit.model.predict(&x).unwrap(), [1, 1, 1]);
}

#[test]
fn a_large_regression_predicts_within_its_tolerance_of_the_definition() {
    let (data, mut test) = (Data::new(11, 2500, 3, 2, 1.0), Data::new(12, 200, 3, 2, 1.0));
    test.rows[7] = vec![1e30, 0.0, -1e30];
    let kernel = StandardKernel::Rbf { gamma: 2.0 };
    for tolerance in [1e-3, 1e-8] {
        let model =
            Svr::new(kernel).tolerance(tolerance).fit(&data.rows, &data.targets).unwrap().model;
        let plain = |x: &Vec<f64>| {
            judge::weighted_sum(kernel, &data, model.support(), model.coefficients(), x)
                + model.bias()
        };
        let expected: Vec<f64> = test.rows.iter().map(plain).collect();
        assert!(model.support().len() > 1024);
        assert_close(&model.predict(&test.rows).unwrap(), &expected, tolerance / 10.0);
        assert_close(&model.scores(&test.rows).unwrap(), &expected, 1e-11);
    }
}

#[test]
fn a_problem_that_begins_with_a_sample_ends_at_the_optimum_of_all_its_rows() {
    let mixed = Data::new(16, 9500, 2, 2, 1.0).map(|value| 2.0 * value);
    // Any sample is likely to miss a class of one row.
    let lone = |row: usize| (0..9500).map(|other| u32::from(other == row)).collect();
    for labels in [mixed.labels.clone(), lone(1), lone(2)] {
        let data = Data { labels, ..mixed.clone() };
        let fit = svc(Rbf::new(1.0).into()).fit(&data.rows, &data.labels).unwrap();
        let verdict = judge::classifier(&fit.model, &data, |_| 1.0);
        assert!(fit.report.status == Status::Optimal && verdict.violation <= 1e-3);
        verdict.assert_matches(fit.report.certificate, 1e-9);
    }
}

#[test]
fn a_model_of_whole_numbers_predicts_rows_that_are_not() {
    let pixels = Data::new(13, 400, 90, 3, 1.0).map(|value| (value * 200.0).round() / 255.0);
    let flags = Data::new(13, 400, 90, 3, 0.1).map(|value| f64::from(value > 0.0));
    for data in [pixels, flags] {
        let fit = svc(Rbf::new(0.3).into()).c(10.0).fit(&data.rows, &data.labels).unwrap();
        judge::classifier(&fit.model, &data, |_| 10.0)
            .assert_matches(fit.report.certificate, 1e-11);
        let mut few_off = data.clone();
        few_off.rows[1..8].fill(data.rows[9].iter().map(|value| 0.4 * value).collect());
        // Still whole numbers, but too large for the bytes that the model's own rows fit.
        let mut few_large = data.clone();
        few_large.rows[1..8].iter_mut().flatten().for_each(|value| *value *= -7.0);
        for test in [data.clone(), few_off, few_large, data.clone().map(|value| 0.37 * value)] {
            let expected = judge::winners(3, &fit.model.scores(&test.rows).unwrap());
            assert_eq!(fit.model.predict(&test.rows).unwrap(), expected);
        }
    }
}

#[test]
fn many_rows_of_many_classes_get_the_winner_of_the_whole_vote() {
    // Classes along a line share support vectors only with their neighbours.
    let [data, test] = [(14, 14_000), (15, 2000)].map(|(seed, count)| {
        let mut data = Data::new(seed, count, 2, 20, 1.0);
        (0..count).for_each(|row| data.rows[row][0] += 0.6 * f64::from(data.labels[row]));
        data
    });
    let model = svc(Rbf::new(0.05)).c(30.0).fit(&data.rows, &data.labels).unwrap().model;
    let terms: usize = model.pairs().map(|pair| pair.coefficients().len()).sum();
    let support = model.support().len();
    assert!(support > 4000 && terms < 5 * support, "guesses would not be tried");
    let expected = judge::winners(20, &model.scores(&test.rows).unwrap());
    assert_eq!(model.predict(&test.rows).unwrap(), expected);
}

#[test]
fn balanced_classes_all_at_their_bounds_get_the_middle_b() {
    for seed in 0..20 {
        let mut data = Data::new(seed, 400, 10, 2, 1.0);
        data.labels[..31 + 2 * seed as usize].fill(0);
        let model =
            svc(Rbf::new(3.0)).c(0.0137).balanced().fit(&data.rows, &data.labels).unwrap().model;
        let pair = model.pairs().next().unwrap();
        // Every row is short of its margin, and b can move until one of them reaches it.
        let margins = pair.row_margins(&data.rows, &data.labels).unwrap();
        let least_slack = |class| {
            let own = margins.iter().filter(|m| data.labels[m.row] == class);
            own.map(|m| m.slack).fold(f64::MAX, f64::min)
        };
        assert_eq!(pair.support().len(), 400);
        assert_close(&[least_slack(0)], &[least_slack(1)], 1e-9);
    }
}
