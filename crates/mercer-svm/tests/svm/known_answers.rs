//! Problems small enough to solve by hand.

use mercer_svm::*;

use crate::data::{Data, assert_close};
use crate::judge::kernel_value;

#[test]
fn the_textbook_triangle_has_its_maximum_margin() {
    let (x, labels) = ([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]], [1, 1, -1]);
    let fit = Svc::new(Linear).hard_margin().fit(&x, &labels).unwrap();
    let pair = fit.model.pairs().next().unwrap();
    assert_eq!((pair.classes(), pair.support()), ((&-1, &1), vec![0, 2]));
    assert_close(&pair.alpha(), &[0.25, 0.25], 1e-12);
    let objective = fit.report.certificate.primal_objective;
    assert_close(&[pair.bias(), pair.margin(), objective], &[-2.0, 8f64.sqrt(), 0.25], 1e-12);
    let margins = pair.row_margins(&x, &labels).unwrap();
    assert_close(&Vec::from_iter(margins.iter().map(|m| m.functional)), &[1.0, 1.5, 1.0], 1e-12);
    assert_close(&[margins[1].geometric, margins[1].slack], &[1.5 * 2f64.sqrt(), 0.0], 1e-12);
}

#[test]
fn two_points_under_rbf_have_a_closed_form() {
    let svc = Svc::new(Rbf::new(0.5)).c(100.0).tolerance(1e-12);
    let fit = svc.fit(&[[0.0f32], [2.0]], &["a", "b"]).unwrap();
    let alpha = 1.0 / (1.0 - (-2f64).exp());
    assert_close(&fit.model.pairs().next().unwrap().alpha(), &[alpha, alpha], 1e-11);
    let beyond = alpha * ((-0.5f64).exp() - (-4.5f64).exp());
    assert_close(&fit.model.scores(&[[1.0], [3.0]]).unwrap(), &[0.0, beyond], 1e-11);
}

#[test]
fn with_no_free_support_vector_b_is_the_middle_of_its_interval() {
    // Both α are 0.1, so w = 0.2. Row 0 needs b ≥ −1, row 1 b ≤ 0.6, and row 2 b ≥ −0.2.
    let (x, labels) = ([[0.0], [2.0], [6.0]], [0, 1, 1]);
    let model = Svc::new(Linear).c(0.1).fit(&x, &labels).unwrap().model;
    let pair = model.pairs().next().unwrap();
    assert_close(&[pair.bias()], &[0.2], 1e-12);
    let slack: Vec<f64> = pair.row_margins(&x, &labels).unwrap().iter().map(|m| m.slack).collect();
    assert_close(&slack, &[1.2, 0.4, 0.0], 1e-12);
}

#[test]
fn regression_takes_the_flattest_line_in_the_tube() {
    let (x, targets) = ([[0.0], [1.0], [2.0]], [1.0, 3.0, 5.0]);
    let model =
        Svr::new(Linear).c(100.0).epsilon(0.5).tolerance(1e-12).fit(&x, &targets).unwrap().model;
    assert_close(&[model.weights().unwrap()[0].1, model.bias()], &[1.5, 1.5], 1e-11);
    assert_eq!(model.support(), [0, 2]);
    assert_close(&model.slack(&[[0.0], [4.0]], &[1.2, 9.0]).unwrap(), &[0.0, 1.0], 1e-11);
}

#[test]
fn precomputed_and_custom_kernels_give_the_built_in_one_s_model() {
    #[derive(Clone)]
    struct Gaussian;
    impl Kernel for Gaussian {
        fn value(&self, x: Row<'_>, z: Row<'_>) -> f64 {
            (-x.squared_distance(z)).exp()
        }
    }
    let (data, test) = (Data::new(1, 900, 4, 3, 1.0), Data::new(2, 30, 4, 3, 1.0));
    let rbf = StandardKernel::Rbf { gamma: 1.0 };
    let table = |of: &Data| {
        Matrix::from_fn(of.rows.len(), 900, |i, j| kernel_value(rbf, &of.rows[i], &data.rows[j]))
    };
    let built_in = Svc::new(rbf).tolerance(1e-9).fit(&data.rows, &data.labels).unwrap().model;
    let custom = Svc::new(Gaussian).tolerance(1e-9).fit(&data.rows, &data.labels).unwrap();
    let precomputed = Svc::new(PositiveSemidefinite(Precomputed)).tolerance(1e-9);
    let precomputed = precomputed.fit(table(&data).view(), &data.labels).unwrap();
    let expected = built_in.scores(&test.rows).unwrap();
    assert_close(&custom.model.scores(&test.rows).unwrap(), &expected, 1e-6);
    assert_close(&precomputed.model.scores(table(&test).view()).unwrap(), &expected, 1e-6);
    assert_eq!(precomputed.model.predict(table(&test).view()), built_in.predict(&test.rows));
    assert_eq!(custom.report.status, Status::Stationary);
    assert_eq!(custom.report.certificate.duality_gap, None);
    assert_eq!(precomputed.report.status, Status::Optimal);
    assert!(precomputed.model.certify(table(&data), &data.labels).unwrap().kkt_violation <= 1e-9);
}
