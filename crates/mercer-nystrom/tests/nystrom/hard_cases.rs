use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use mercer_nystrom::*;

use crate::plain::*;

#[test]
fn duplicating_a_row_equals_doubling_its_weight() {
    let (x, y, _) = data(40);
    let (doubled_x, doubled_y) = (x.repeat(2), y.repeat(2));
    let ridge = KernelRidge::new(Rbf::new(2.0)).lambda(0.01).tolerance(1e-10);
    let wanted = ridge.fit_weighted(&x, &y, &[2.0; 40]).unwrap().model.predict(&x).unwrap();
    for ridge in [ridge.clone(), ridge.clone().landmarks(40), ridge.landmark_rows(0..70)] {
        let fit = ridge.fit(&doubled_x, &doubled_y).unwrap();
        assert_eq!(fit.report.status, Status::Optimal);
        assert_near(&fit.model.predict(&x).unwrap(), &wanted, 1e-4);
    }
}

#[test]
fn a_kernel_of_rank_three_gives_linear_ridge_regression() {
    let (x, y, _) = data(300);
    let mean = y.iter().sum::<f64>() / 300.0;
    let columns = [0, 1, 2].map(|at| Vec::from_iter(x.iter().map(|x| x[at])));
    let row = |a: usize| {
        (0..3).map(|b| dot(&columns[a], &columns[b]) + 0.1 * f64::from(a == b)).collect()
    };
    let centred = Vec::from_iter(y.iter().map(|y| y - mean));
    let w = solve((0..3).map(row).collect(), columns.iter().map(|it| dot(it, &centred)).collect());
    for landmarks in [50, 300] {
        let fit = KernelRidge::new(Linear)
            .lambda(0.1)
            .landmarks(landmarks)
            .tolerance(1e-9)
            .fit(&x, &y)
            .unwrap();
        assert_eq!(fit.report.status, Status::Optimal);
        assert_near(&fit.model.predict(&x[0]).unwrap(), &[dot(&w, &x[0]) + mean], 1e-4);
    }
}

#[test]
fn wide_kernels_and_small_penalties_are_solved() {
    let (x, y, _) = data(500);
    let labels = classes_of(&y, 2);
    for (gamma, lambda) in [(0.01, 1e-3), (0.3, 1e-5), (1e3, 1e-3), (1.0, 1e9)] {
        for landmarks in [100, 500] {
            let ridge = KernelRidge::new(Rbf::new(gamma)).lambda(lambda).landmarks(landmarks);
            let logistic = KernelLogistic::new(Rbf::new(gamma)).lambda(lambda).landmarks(landmarks);
            for report in
                [ridge.fit(&x, &y).unwrap().report, logistic.fit(&x, &labels).unwrap().report]
            {
                assert_eq!(
                    report.status,
                    Status::Optimal,
                    "{gamma}, {lambda}, {landmarks}: {report:?}"
                );
            }
        }
    }
}

#[test]
fn a_tolerance_beyond_f64_ends_at_the_precision_limit() {
    let (x, y, _) = data(100);
    let report =
        KernelRidge::new(Rbf::new(1.0)).landmarks(30).tolerance(1e-300).fit(&x, &y).unwrap().report;
    assert_eq!(report.status, Status::PrecisionLimit);
    assert!(report.certificate.relative_gap() < 1e-15);
}

#[test]
fn a_constant_target_one_row_and_rows_of_zeros_give_the_mean() {
    let ridge = KernelRidge::new(Linear);
    let fits = [
        ridge.fit(&[[1.0], [2.0], [4.0]], &[0.1; 3]),
        ridge.fit(&[[1.0]], &[0.1]),
        ridge.fit(&[[0.0]; 2], &[0.0, 0.2]),
        ridge.clone().landmarks(1).fit(&[[0.0]; 2], &[0.0, 0.2]),
    ];
    for fit in fits.map(Result::unwrap) {
        assert_eq!(
            (fit.report.status, fit.model.predict(&[3.0]).unwrap()),
            (Status::Optimal, vec![0.1])
        );
    }
}

#[test]
fn a_stopped_fit_keeps_its_progress_and_says_why() {
    let (x, y, _) = data(500);
    let ridge = KernelRidge::new(Rbf::new(2.0)).lambda(0.01).landmarks(50);
    let after = |steps| {
        let observer = move |progress: &Progress| match progress.iterations >= steps {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        ridge.clone().observer(Arc::new(observer)).fit(&x, &y).unwrap()
    };
    let error = |fit: &Fit<KernelRidgeModel<Rbf>>| {
        fit.model.predict(&x).unwrap().iter().zip(&y).map(|(f, y)| (f - y).powi(2)).sum::<f64>()
    };
    let (at_once, later) = (after(0), after(3));
    assert_eq!([at_once.report.status, later.report.status], [Status::Cancelled; 2]);
    assert!(error(&later) < 0.5 * error(&at_once));
    let limits = Limits { time: Some(Duration::ZERO), ..Limits::default() };
    assert_eq!(ridge.limits(limits).fit(&x, &y).unwrap().report.status, Status::TimeLimit);
}

#[test]
fn bad_input_is_an_error_that_names_its_cause() {
    let (x, y) = ([[0.0], [1.0]], [0.0, 1.0]);
    let ridge = || KernelRidge::new(StandardKernel::Rbf { gamma: 1.0 });
    let sigmoid = KernelRidge::new(StandardKernel::Sigmoid { gamma: 1.0, coef0: 0.0 });
    let no_memory = Limits { memory: 0, ..Limits::default() };
    for (result, cause) in [
        (ridge().lambda(f64::NAN).fit(&x, &y), "λ"),
        (ridge().landmarks(0).fit(&x, &y), "number of landmarks"),
        (ridge().landmark_rows([2]).fit(&x, &y), "row 2 cannot be a landmark"),
        (ridge().fit(&[[0.0], [f64::NAN]], &y), "row 1, column 0"),
        (ridge().fit(&x, &[0.0, f64::INFINITY]), "target of row 1"),
        (ridge().fit_weighted(&x, &y, &[1.0]), "1 weights"),
        (ridge().landmarks(5000).limits(no_memory).fit(&[[0.0]; 5000], &[0.0; 5000]), "memory"),
        (sigmoid.fit(&x, &y), "positive semi-definite"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let wider = ridge().fit(&x, &y).unwrap().model.predict(&[0.0, 1.0]);
    assert_eq!(wider, Err(InputError::Width { expected: 1, found: 2 }.into()));
    assert_eq!(ridge().fit(&x, &[-1e300, 1e300]).unwrap().report.status, Status::NotFinite);
}

#[test]
fn a_model_whose_parts_do_not_fit_is_not_read() {
    let model = KernelLogistic::new(Linear).fit(&[[0.0], [1.0]], &[0, 1]).unwrap().model;
    let text = serde_json::to_string(&model).unwrap();
    let is_read =
        |text: &str| serde_json::from_str::<KernelLogisticModel<Linear, i32>>(text).is_ok();
    assert!(is_read(&text));
    assert!(!is_read(&text.replace("\"classes\":[", "\"classes\":[-1,")));
    assert!(!is_read(&text.replace("\"intercepts\":[", "\"intercepts\":[0.0,")));
}
