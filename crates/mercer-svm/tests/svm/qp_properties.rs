//! SMO against the interior-point method, which shares no code with it.

use proptest::prelude::*;

use self::three_routes::Svm;
use crate::data::{Data, assert_close};
use crate::properties::config;

#[path = "../../examples/three_routes.rs"]
#[allow(dead_code)]
mod three_routes;

proptest! {
    #![proptest_config(config())]

    #[test]
    fn smo_the_dual_qp_and_the_primal_qp_agree(
        seed: u64, count in 10..200_usize, width in 1..20_usize, digits in -1.0..3.0,
    ) {
        let (data, c) = (Data::new(seed, count, width, 2, 1.0), 10_f64.powf(digits));
        let y: Vec<_> = data.labels.iter().map(|&label| 2.0 * f64::from(label) - 1.0).collect();
        let svm = Svm(&data.rows, &y, c);
        let (optimum, plane) = svm.by_smo().unwrap();
        for (other_optimum, other) in [svm.by_dual().unwrap(), svm.by_primal().unwrap()] {
            assert_close(&[other_optimum / optimum], &[1.0], 1e-6);
            // b may have an interval of optimal values, so it is judged by the objective.
            let hinge = data.rows.iter().zip(&y).map(|(x, y)| {
                let score: f64 = x.iter().chain([&1.0]).zip(&other).map(|(x, w)| x * w).sum();
                (1.0 - y * score).max(0.0)
            });
            let norm: f64 = other[..width].iter().map(|w| w * w).sum();
            let primal = 0.5 * norm + c * hinge.sum::<f64>();
            assert_close(&[primal / optimum], &[1.0], 1e-6);
            // A w whose objective is g over the optimum lies within √(2g) of the optimal w.
            // SMO's own g is at most its tolerance times C for each row.
            let distance: f64 = (0..width).map(|at| (other[at] - plane[at]).powi(2)).sum();
            let excess = primal - optimum + 2e-10 * c * count as f64;
            prop_assert!(distance <= 4.0 * excess, "{distance}");
        }
    }
}
