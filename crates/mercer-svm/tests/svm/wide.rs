//! Wide data, whose matrix may be tabulated.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mercer_kernel::Row;
use mercer_svm::*;

use crate::data::{Data, assert_close};
use crate::judge;
use crate::properties::in_pool;

/// RBF, which counts its values.
#[derive(Clone)]
struct Counted<'a>(&'a AtomicUsize);

impl Kernel for Counted<'_> {
    fn value(&self, x: Row<'_>, z: Row<'_>) -> f64 {
        self.0.fetch_add(1, Relaxed);
        Rbf::new(1.0).value(x, z)
    }
}

/// The values that a fit computes, as a share of the whole square.
fn share_computed(data: &Data) -> f64 {
    let count = AtomicUsize::new(0);
    let fit = in_pool(1, || Svc::new(Counted(&count)).fit(&data.rows, &data.labels).unwrap());
    assert!(fit.report.status.is_success());
    count.into_inner() as f64 / data.rows.len().pow(2) as f64
}

#[test]
fn noisy_classes_compute_each_value_about_once_for_all_their_pairs() {
    let mut data = Data::new(1, 1500, 40, 5, 1.0);
    data.labels.iter_mut().zip(0..).for_each(|(label, row)| *label = row / 300);
    let share = share_computed(&data);
    assert!((0.5..0.62).contains(&share), "{share}");
}

#[test]
fn classes_that_lie_apart_leave_most_values_uncomputed() {
    let data = Data::new(2, 3000, 4, 2, 1.0);
    let apart = |(row, label): (&Vec<f64>, &u32)| vec![row[0] + 3.0 * f64::from(*label), row[1]];
    let rows = data.rows.iter().zip(&data.labels).map(apart).collect();
    let share = share_computed(&Data { rows, ..data });
    assert!(share < 0.25, "{share}");
}

#[test]
fn an_outlier_and_copies_in_other_classes_leave_the_certificate_true_under_any_memory_limit() {
    let mut data = Data::new(3, 960, 400, 3, 1.0);
    data.labels.iter_mut().zip(0..).for_each(|(label, row)| *label = row / 320);
    data.rows[7][5] = 3.0;
    // The first of these equal rows is in neither class of the last pair.
    (data.rows[400], data.rows[900]) = (data.rows[3].clone(), data.rows[3].clone());
    let (kernel, far) = (StandardKernel::Rbf { gamma: 1.0 }, data.select(&[0, 1]).map(|x| 3.0 * x));
    let scores = [1 << 30, 1 << 20].map(|memory| {
        let svc = Svc::new(kernel).c(10.0).tolerance(1e-7);
        let fit = svc.limits(Limits { memory, ..Limits::default() }).fit(&data.rows, &data.labels);
        let Fit { model, report, .. } = fit.unwrap();
        assert_eq!(report.status, Status::Optimal);
        judge::classifier(&model, &data, |_| 10.0).assert_matches(report.certificate, 1e-9);
        model.scores(&far.rows).unwrap()
    });
    assert_close(&scores[0], &scores[1], 1e-5);
}
