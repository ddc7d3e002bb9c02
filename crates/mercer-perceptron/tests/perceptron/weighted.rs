//! Steps of any size, from any start.

use mercer_perceptron::{Patience, Perceptron, Status, Weighted};

use crate::naive::Naive;
use crate::{TEXTBOOK, XOR};

fn plain(row_weights: &[f64]) -> Weighted<'_> {
    Weighted { row_weights, class_weights: &[1.0; 2], bias_rate: 1.0, start: None, patience: None }
}

#[test]
fn a_step_is_the_rate_times_the_weights_of_its_row_and_class() {
    let x: Vec<_> = (0..60).map(|row| [7, 11].map(|base| f64::from(row * row % base))).collect();
    let row_weights: Vec<_> = (0..60).map(|row| [1.0, 0.5, 2.0][row % 3]).collect();
    for count in [2, 10] {
        let classes: Vec<u32> = (0..60).map(|row| row % count).collect();
        let class_weights = &Vec::from_iter((2..2 + count).map(f64::from));
        let weighted = Weighted { class_weights, ..plain(&row_weights) };
        let fit = Perceptron::primal().rate(4.0).passes(5).fit_weighted(&x, &classes, weighted);
        let (fit, mut mistakes) = (fit.unwrap(), 0);
        for plane in fit.model.planes() {
            let (own, rest) = (f64::from(plane.class + 2), if count == 2 { -2.0 } else { -1.0 });
            let step = |(class, weight): (&u32, f64)| {
                4.0 * weight * if class == plane.class { own } else { rest }
            };
            let steps: Vec<f64> = classes.iter().zip(row_weights.clone()).map(step).collect();
            let naive = Naive::run(&x, &steps, 5);
            let wanted = naive.plane(false);
            mistakes += naive.mistakes.iter().sum::<u64>();
            assert!(plane.weights.iter().all(|&(column, weight)| weight == wanted[column]));
            assert_eq!(plane.bias, wanted[2]);
            assert_eq!(plane.weights.is_empty(), wanted[..2] == [0.0; 2]);
        }
        assert_eq!(fit.report.mistakes, mistakes);
    }
}

#[test]
fn a_warm_start_that_separates_the_rows_is_kept() {
    let weighted = Weighted { start: Some(&[1.0, 0.0, -2.0]), ..plain(&[1.0; 3]) };
    let fit = Perceptron::primal().fit_weighted(&TEXTBOOK.0, &[1, 1, 0], weighted).unwrap();
    let plane = fit.model.planes().next().unwrap();
    assert_eq!((plane.weights, plane.bias), (vec![(0, 1.0)], -2.0));
    assert_eq!((fit.report.status, fit.report.passes), (Status::Optimal, 1));
}

#[test]
fn patience_ends_xor_early_and_claims_no_success() {
    let patience = Some(Patience { passes: 3, tolerance: 1e-3, held_out: &[] });
    let weighted = Weighted { patience, ..plain(&[1.0; 4]) };
    let report = Perceptron::primal().fit_weighted(&XOR.0, &[0, 1, 1, 0], weighted).unwrap().report;
    assert_eq!((report.status, report.passes), (Status::IterationLimit, 4));
}
