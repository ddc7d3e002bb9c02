//! A stopped solver returns its best point, with true bounds.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Once};
use std::time::Duration;

use mercer_linear::*;

use crate::data::{CLASSIFIERS, Data, methods};

/// `fit` gives what a fit reports, and what its model's `certify` finds.
#[track_caller]
fn assert_never_rises(name: &str, fit: impl Fn(Limits) -> [Certificate; 2]) {
    let objective = |count| {
        let [reported, found] = fit(Limits { iterations: Some(count), ..Limits::default() });
        let scale = 1e-9 * found.primal_objective.abs().max(found.duality_gap);
        assert!((reported.primal_objective - found.primal_objective).abs() <= scale, "{name}");
        assert!((reported.dual_objective - found.dual_objective).abs() <= scale, "{name}");
        found.primal_objective
    };
    let counts = (0..25).chain(95..125).chain([199, 200, 201, 400, 499, 500, 501, 505, 1000]);
    let all: Vec<f64> = counts.map(objective).collect();
    let never_rises = all.is_sorted_by(|a, b| *b <= a + 1e-9 * a.abs());
    assert!(never_rises && all[24] < all[0], "{name}: {all:?}");
}

#[test]
fn the_primal_objective_never_rises_with_the_iteration_limit() {
    let data = Data::new(3, (300, 8), 2, 1.0);
    let x = &data.rows;
    for (loss, penalty) in CLASSIFIERS {
        for &method in methods(penalty, Intercept::default()) {
            let settings =
                Classifier::new(loss).penalty(penalty).method(method).c(10.0).tolerance(1e-9);
            assert_never_rises(&format!("{loss:?}, {penalty:?}, {method:?}"), |limits| {
                let fit = settings.clone().limits(limits).fit(x, &data.labels).unwrap();
                [fit.report.certificate, fit.model.certify(x, &data.labels).unwrap()]
            });
        }
    }
    let three = Data::new(3, (300, 8), 3, 1.0);
    assert_never_rises("Crammer and Singer", |limits| {
        let settings = Classifier::new(Loss::CrammerSinger).c(10.0).tolerance(1e-9).limits(limits);
        let fit = settings.fit(&three.rows, &three.labels).unwrap();
        [fit.report.certificate, fit.model.certify(&three.rows, &three.labels).unwrap()]
    });
    assert_never_rises("one class", |limits| {
        let fit = OneClass::new(0.3).tolerance(1e-9).limits(limits).fit(x).unwrap();
        [fit.report.certificate, fit.model.certify(x).unwrap()]
    });
}

#[test]
fn an_iteration_limit_that_is_not_reached_changes_nothing() {
    let data = Data::new(3, (300, 8), 2, 1.0);
    let settings = Classifier::new(Loss::SquaredHinge).c(0.1).method(Method::Dual);
    let report = |iterations| {
        let limits = Limits { iterations, ..Limits::default() };
        let report = settings.clone().limits(limits).fit(&data.rows, &data.labels).unwrap().report;
        (report.status, report.iterations, report.certificate)
    };
    assert_eq!(report(Some(report(None).1)), report(None));
}

#[test]
fn classes_that_there_was_no_time_to_begin_have_infinite_bounds() {
    let (data, has_slept) = (Data::new(3, (300, 8), 5, 1.0), Once::new());
    let observer = Arc::new(move |_: &Progress| {
        has_slept.call_once(|| std::thread::sleep(Duration::from_millis(300)));
        ControlFlow::Continue(())
    });
    let limits = Limits { time: Some(Duration::ZERO), ..Limits::default() };
    let settings = Classifier::new(Loss::Hinge).limits(limits).observer(observer);
    let Report { status, certificate, .. } = settings.fit(&data.rows, &data.labels).unwrap().report;
    assert_eq!(status, Status::TimeLimit);
    assert_eq!([certificate.primal_objective, -certificate.dual_objective], [f64::INFINITY; 2]);
}

#[test]
fn a_joint_fit_that_is_cancelled_within_a_pass_returns_what_it_had_measured() {
    let (data, looks) = (Data::new(3, (5000, 8), 3, 1.0), AtomicU64::new(0));
    // The second look is within the first pass, and the third outlasts the time for measuring.
    let observer = Arc::new(move |_: &Progress| {
        let look = looks.fetch_add(1, Relaxed) + 1;
        std::thread::sleep(Duration::from_millis(if look == 3 { 250 } else { 0 }));
        if look < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let (x, settings) = (&data.rows, Classifier::new(Loss::CrammerSinger).observer(observer));
    let Fit { model, report, .. } = settings.fit(x, &data.labels).unwrap();
    assert_eq!((report.status, report.certificate.primal_objective), (Status::Cancelled, 5000.0));
    assert_eq!(model.certify(x, &data.labels).unwrap(), report.certificate);
}
