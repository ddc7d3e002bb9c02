//! Stopping early is a status, and gives the best point so far with true bounds.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Once};
use std::time::Duration;

use mercer_svm::*;

use crate::data::Data;
use crate::judge;

const KERNEL: StandardKernel = StandardKernel::Rbf { gamma: 2.0 };

/// An observer that cancels once `is_enough`.
pub(crate) fn cancelling(is_enough: fn(&Progress) -> bool) -> Arc<dyn Observer> {
    let flow = |stops| if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    Arc::new(move |progress: &Progress| flow(is_enough(progress)))
}

pub(crate) fn steps(count: u64) -> Limits {
    Limits { iterations: Some(count), ..Limits::default() }
}

/// Classes that overlap, with about one label in seven then flipped.
fn noisy(rows: usize) -> Data {
    let mut data = Data::new(1, rows, 6, 2, 1.0);
    data.labels.iter_mut().step_by(11).for_each(|label| *label ^= 1);
    data.labels.iter_mut().step_by(13).for_each(|label| *label ^= 1);
    data
}

/// A classifier's primal objective at C = 10 by its definition, as a function of a change in b.
fn primal(model: &SvcModel<StandardKernel, u32>, data: &Data) -> impl Fn(f64) -> f64 + use<> {
    let pair = model.pairs().next().unwrap();
    let (support, beta, bias) = (pair.support(), pair.coefficients(), pair.bias());
    let sums: Vec<f64> =
        data.rows.iter().map(|x| judge::weighted_sum(KERNEL, data, &support, beta, x)).collect();
    let squared_norm: f64 = support.iter().zip(beta).map(|(&row, beta)| beta * sums[row]).sum();
    let signs: Vec<f64> = data.labels.iter().map(|&label| 2.0 * f64::from(label) - 1.0).collect();
    move |change| {
        let slack = |(sum, y): (&f64, &f64)| (1.0 - y * (sum + bias + change)).max(0.0);
        squared_norm / 2.0 + 10.0 * sums.iter().zip(&signs).map(slack).sum::<f64>()
    }
}

#[track_caller]
fn assert_never_rises(name: &str, objective: impl Fn(u64) -> f64) {
    let objectives = [0, 1, 7, 30, 100, 150, 200, 300, 450, 700, 1000, 1500, 2500].map(objective);
    let is_falling = objectives.is_sorted_by(|a, b| *b <= a + 1e-9 * a.abs());
    assert!(is_falling && objectives[12] < objectives[4], "{name}: {objectives:?}");
}

#[test]
fn the_primal_objective_never_rises_with_the_iteration_limit() {
    // Enough rows for the solver to begin with a sample of them.
    let data = noisy(5000);
    let x = data.dense();
    let of = |report: Report| report.certificate.primal_objective;
    for kernel in [KERNEL, StandardKernel::Linear] {
        assert_never_rises("classes", |count| {
            of(Svc::new(kernel).c(10.0).limits(steps(count)).fit(&x, &data.labels).unwrap().report)
        });
    }
    for svr in [Svr::new(KERNEL), Svr::new(KERNEL).nu(0.2)] {
        assert_never_rises("regression", |count| {
            of(svr.clone().limits(steps(count)).fit(&x, &data.targets).unwrap().report)
        });
    }
    assert_never_rises("one class", |count| {
        of(OneClass::new(KERNEL).nu(0.2).limits(steps(count)).fit(&x).unwrap().report)
    });
}

#[test]
fn a_stopped_hard_margin_has_less_slack_and_then_a_wider_margin_the_later_it_stops() {
    let mut data = Data::new(2, 1500, 6, 2, 1.0);
    data.labels = data.rows.iter().map(|x| u32::from(x[0] * x[1] > 0.01)).collect();
    let measure = |count| {
        let svc = Svc::new(KERNEL).hard_margin().limits(steps(count));
        let Fit { model, report, .. } = svc.fit(&data.rows, &data.labels).unwrap();
        let pair = model.pairs().next().unwrap();
        let margins = pair.row_margins(&data.rows, &data.labels).unwrap();
        let separates = margins.iter().all(|margin| margin.functional > 0.0);
        assert_eq!(report.certificate.primal_objective.is_finite(), separates);
        let slack = if separates { 0.0 } else { margins.iter().map(|m| m.slack).sum() };
        [slack, report.certificate.primal_objective]
    };
    let found: Vec<[f64; 2]> = (0..30).map(|power| measure(1.35f64.powi(power) as u64)).collect();
    let never_rises = |part: usize| found.is_sorted_by(|a, b| b[part] <= a[part] * (1.0 + 1e-9));
    let separates = |found: &&[f64; 2]| found[0] == 0.0;
    assert!(never_rises(0) && never_rises(1), "{found:?}");
    assert!(found.iter().find(separates).unwrap()[1] > 1.1 * found[29][1], "{found:?}");
}

#[test]
fn a_fit_at_its_iteration_limit_has_a_true_certificate_and_the_best_b() {
    let data = noisy(1500);
    let Fit { model, report, .. } =
        Svc::new(KERNEL).c(10.0).limits(steps(377)).fit(&data.rows, &data.labels).unwrap();
    assert_eq!((report.status, report.iterations), (Status::IterationLimit, 377));
    let (primal, found) = (primal(&model, &data), report.certificate);
    assert!((primal(0.0) / found.primal_objective - 1.0).abs() < 1e-9);
    assert!([-1e-3, 1e-3].iter().all(|&change| primal(change) >= primal(0.0) - 1e-6));
    let again = model.certify(&data.rows, &data.labels).unwrap();
    assert!((again.dual_objective / found.dual_objective - 1.0).abs() < 1e-9);
    // No constant does better than this.
    assert!(primal(0.0) < 10.0 * 1400.0);
}

#[test]
fn no_time_gives_the_starting_point() {
    let (data, time) = (noisy(1500), Some(Duration::ZERO));
    let svc = Svc::new(KERNEL).limits(Limits { time, ..Limits::default() });
    let Fit { model, report, .. } = svc.fit(&data.rows, &data.labels).unwrap();
    assert_eq!((report.status, report.iterations), (Status::TimeLimit, 0));
    assert!(model.support().is_empty());
}

#[test]
fn an_observer_can_cancel() {
    let data = noisy(5000);
    let svc = Svc::new(KERNEL).c(10.0).observer(cancelling(|now| now.iterations > 0));
    let Fit { model, report, .. } = svc.fit(&data.rows, &data.labels).unwrap();
    assert_eq!(report.status, Status::Cancelled);
    // On a slow machine the certificate may be the infinite one, which also brackets the truth.
    let primal = primal(&model, &data)(0.0);
    assert!(primal <= report.certificate.primal_objective * (1.0 + 1e-9));
}

/// RBF, which counts its values.
#[derive(Clone, Debug)]
struct Counted(Arc<AtomicU64>);

impl Kernel for Counted {
    fn value(&self, x: Row<'_>, z: Row<'_>) -> f64 {
        self.0.fetch_add(1, Relaxed);
        (-2.0 * x.squared_distance(z)).exp()
    }
}

#[test]
fn a_fit_that_is_long_past_its_time_limit_measures_nothing() {
    let (data, values) = (noisy(5000), Arc::new(AtomicU64::new(0)));
    let limits = Limits { time: Some(Duration::from_millis(1)), ..Limits::default() };
    let has_slept = Once::new();
    let observer = Arc::new(move |_: &Progress| {
        has_slept.call_once(|| std::thread::sleep(Duration::from_millis(300)));
        ControlFlow::Continue(())
    });
    let one_class = OneClass::new(Counted(values.clone())).limits(limits).observer(observer);
    let report = one_class.fit(&data.rows).unwrap().report;
    assert_eq!(report.status, Status::TimeLimit);
    assert_eq!(report.certificate.primal_objective, f64::INFINITY);
    // The diagonal, a few times. The gradient of the start alone takes 2,500 values a row.
    assert!(values.load(Relaxed) < 10 * 5000);
}

#[test]
fn a_tolerance_below_rounding_is_not_claimed() {
    let data = Data::new(1, 1500, 6, 2, 1.0);
    let Fit { model, report, .. } =
        Svc::new(KERNEL).c(10.0).tolerance(1e-18).fit(&data.rows, &data.labels).unwrap();
    judge::classifier(&model, &data, |_| 10.0).assert_matches(report.certificate, 1e-9);
    assert_eq!(report.status, Status::PrecisionLimit);
    assert!(report.certificate.kkt_violation < 1e-10);
}
