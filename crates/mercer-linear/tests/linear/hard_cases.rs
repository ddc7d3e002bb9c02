use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use mercer_linear::*;

use crate::data::{CLASSIFIERS, Data, INTERCEPTS, REGRESSORS};
use crate::naive::{self, is_close, point};

/// Columns from 0.01 to 10,000 in size, and far from the origin.
fn unscaled(classes: usize) -> Data {
    let scale = |column: usize, value: f64| (value + 5.0) * 10f64.powi(2 * (column as i32 % 4) - 2);
    Data::new(3, (300, 8), classes, 1.0).map(scale)
}

#[test]
fn the_default_method_copes_with_unscaled_data_and_a_large_c() {
    let data = unscaled(2);
    for (b, c) in INTERCEPTS.into_iter().flat_map(|b| [(b, 1.0), (b, 1e3)]) {
        for (loss, penalty) in CLASSIFIERS {
            let settings = Classifier::new(loss).penalty(penalty).intercept(b).c(c);
            let fit = settings.fit(&data.rows, &data.labels).unwrap();
            let objective =
                |p: &_| naive::penalty(p, penalty, b) + c * naive::class_loss(p, &data, loss);
            assert_eq!(fit.report.status, Status::Optimal, "{settings:?}");
            naive::check(&fit.report, &point(fit.model.functions(), &data), objective);
        }
        for (loss, penalty) in REGRESSORS {
            let settings = Regressor::new(loss).penalty(penalty).intercept(b).c(c);
            let fit = settings.fit(&data.rows, &data.targets).unwrap();
            assert_eq!(fit.report.status, Status::Optimal, "{settings:?}");
        }
    }
}

#[test]
fn the_dual_method_gives_up_on_unscaled_data_and_says_so() {
    let data = unscaled(3);
    let settings = Classifier::new(Loss::Hinge).method(Method::Dual);
    let fit = settings.fit(&data.rows, &data.labels).unwrap();
    assert_eq!(fit.report.status, Status::IterationLimit);
    let again = fit.model.certify(&data.rows, &data.labels).unwrap();
    assert!(is_close(again.duality_gap, fit.report.certificate.duality_gap, 1e-6));
}

#[test]
fn a_tolerance_beyond_f64_is_not_called_met() {
    let data = Data::new(1, (50, 4), 2, 1.0);
    for (loss, penalty) in CLASSIFIERS {
        let settings = Classifier::new(loss).penalty(penalty).tolerance(1e-300);
        let report = settings.fit(&data.rows, &data.labels).unwrap().report;
        assert!(report.status == Status::PrecisionLimit || report.certificate.duality_gap <= 0.0);
        assert!(report.certificate.relative_gap() < 1e-11, "{loss:?}: {report:?}");
    }
}

#[test]
fn a_tube_that_holds_every_target_gives_a_model_that_saves_and_predicts() {
    let x = [[1.0], [2.0]];
    for (loss, penalty) in REGRESSORS {
        let fit = Regressor::new(loss).penalty(penalty).epsilon(9.0).fit(&x, &[1.0, 2.0]).unwrap();
        assert_eq!(fit.report.status, Status::Optimal);
        let text = serde_json::to_string(&fit.model).unwrap();
        let model: RegressorModel = serde_json::from_str(&text).unwrap();
        assert_eq!(model.predict(&x).unwrap(), [0.0, 0.0]);
    }
}

#[test]
fn rows_of_zeros_and_no_intercept_leave_nothing_to_solve() {
    for loss in [Loss::Hinge, Loss::SquaredHinge, Loss::Logistic, Loss::CrammerSinger] {
        let settings = Classifier::new(loss).intercept(Intercept::None).method(Method::Dual);
        let fit = settings.fit(&[[0.0]; 3], &[0, 1, 2]).unwrap();
        assert_eq!(fit.report.status, Status::Optimal, "{loss:?}");
        assert_eq!(fit.model.predict(&[[1.0]]).unwrap(), [0]);
    }
}

#[test]
fn one_class_ends_when_the_origin_lies_among_the_rows() {
    let data = Data::new(2, (200, 3), 1, 1.0).map(|_, value| value - 0.7);
    let fit = OneClass::new(0.3).fit(&data.rows).unwrap();
    assert_eq!(fit.report.status, Status::Optimal);
    assert!(fit.report.certificate.duality_gap < 1e-3);
}

#[test]
fn threads_change_the_answer_only_within_the_tolerance() {
    for data in [Data::new(4, (6000, 12), 2, 1.0), Data::new(4, (700, 900), 2, 0.1)] {
        let x = data.sparse(1);
        for (loss, penalty) in CLASSIFIERS {
            let fit = |threads| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| Classifier::new(loss).penalty(penalty).fit(&x, &data.labels))
                    .unwrap()
            };
            let (one, three) = (fit(1), fit(3));
            assert_eq!(three.model, fit(3).model);
            let objectives = [one, three].map(|fit| fit.report.certificate.primal_objective);
            assert!(is_close(objectives[0], objectives[1], 1e-4));
        }
    }
}

#[test]
fn many_classes_and_data_beyond_the_cache_reach_their_optima() {
    let b = Intercept::default();
    for (data, loss, c) in [
        (Data::new(7, (150, 30), 12, 0.4), Loss::CrammerSinger, 1.0),
        (Data::new(7, (40_000, 60), 2, 1.0), Loss::SquaredHinge, 1e-3),
    ] {
        let settings = Classifier::new(loss).c(c).method(Method::Dual);
        let fit = settings.fit(&data.rows, &data.labels).unwrap();
        let point = point(fit.model.functions(), &data);
        let objective =
            naive::penalty(&point, Penalty::L2, b) + c * naive::class_loss(&point, &data, loss);
        let again = fit.model.certify(&data.rows, &data.labels).unwrap();
        assert_eq!(fit.report.status, Status::Optimal);
        assert!(is_close(objective, again.primal_objective, 1e-10) && again.relative_gap() <= 1e-4);
    }
}

#[test]
fn the_gradient_rule_stops_at_a_fraction_of_the_first_gradient() {
    // Under L2 the gap is half the gradient's squared length. A third of the rows are one class.
    let mut data = Data::new(6, (90, 5), 3, 1.0);
    data.labels.iter_mut().for_each(|label| *label %= 2);
    let settings = Classifier::new(Loss::Logistic).tolerance(1e-300).gradient_tolerance(1e-3);
    let after = |iterations| {
        let settings = settings.clone().limits(Limits { iterations, ..Limits::default() });
        settings.fit(&data.rows, &data.labels).unwrap().report
    };
    let length = |report: Report| (2.0 * report.certificate.duality_gap).sqrt();
    let (goal, done) = (1e-3 / 3.0 * length(after(Some(0))), after(None));
    assert_eq!(done.status, Status::Stationary);
    assert!(length(done) <= goal && length(after(Some(done.iterations - 1))) > goal);
}

#[test]
fn a_warm_start_at_the_answer_takes_no_steps() {
    let data = Data::new(5, (90, 5), 3, 1.0);
    let settings = Classifier::new(Loss::Logistic).intercept(Intercept::Penalised(3.0));
    let cold = settings.fit(&data.rows, &data.labels).unwrap();
    let warm = settings.start_from(cold.model).fit(&data.rows, &data.labels).unwrap();
    assert!(cold.report.iterations > 0);
    assert_eq!((warm.report.status, warm.report.iterations), (Status::Optimal, 0));
}

#[test]
fn the_clock_and_the_observer_stop_every_solver() {
    let (data, limits) = (unscaled(3), Limits { time: Some(Duration::ZERO), ..Limits::default() });
    let cancel = Arc::new(|progress: &Progress| match progress.iterations {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    for (loss, penalty) in CLASSIFIERS.into_iter().chain([(Loss::CrammerSinger, Penalty::L2)]) {
        let settings = Classifier::new(loss).penalty(penalty);
        let status = |s: Classifier<_>| s.fit(&data.rows, &data.labels).unwrap().report.status;
        assert_eq!(status(settings.clone().limits(limits)), Status::TimeLimit);
        assert_eq!(status(settings.observer(cancel.clone())), Status::Cancelled);
    }
    let settings = OneClass::new(0.3).tolerance(1e-300).limits(limits);
    let fit = settings.fit(&Data::new(1, (99, 9), 2, 1.0).rows);
    assert_eq!(fit.unwrap().report.status, Status::TimeLimit);
}
