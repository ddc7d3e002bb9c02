//! Steps of any size, from any start.

use mercer_perceptron::{Patience, Perceptron, Status, Weighted};

use crate::{TEXTBOOK, XOR};

fn plain(row_weights: &[f64]) -> Weighted<'_> {
    Weighted { row_weights, class_weights: &[1.0; 2], bias_rate: 1.0, start: None, patience: None }
}

#[test]
fn equal_weights_scale_the_textbook_plane() {
    let fit =
        Perceptron::primal().rate(4.0).fit_weighted(&TEXTBOOK.0, &[1, 1, 0], plain(&[0.5; 3]));
    let fit = fit.unwrap();
    let plane = fit.model.planes().next().unwrap();
    assert_eq!((plane.weights, plane.bias), (vec![(0, 2.0), (1, 2.0)], -6.0));
    assert_eq!((fit.report.status, fit.report.mistakes), (Status::Optimal, 7));
}

#[test]
fn a_start_that_separates_the_rows_is_kept() {
    let weighted = Weighted { start: Some(&[1.0, 0.0, -2.0]), ..plain(&[1.0; 3]) };
    let fit = Perceptron::primal().fit_weighted(&TEXTBOOK.0, &[1, 1, 0], weighted).unwrap();
    let plane = fit.model.planes().next().unwrap();
    assert_eq!((plane.weights, plane.bias, fit.report.passes), (vec![(0, 1.0)], -2.0, 1));
}

#[test]
fn patience_ends_xor_early_and_claims_no_success() {
    let patience = Some(Patience { passes: 3, tolerance: 1e-3, held_out: &[] });
    let weighted = Weighted { patience, ..plain(&[1.0; 4]) };
    let report = Perceptron::primal().fit_weighted(&XOR.0, &[0, 1, 1, 0], weighted).unwrap().report;
    assert_eq!((report.status, report.passes), (Status::IterationLimit, 4));
}
