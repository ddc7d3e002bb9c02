use std::time::Duration;

use mercer_kernel::{Linear, Matern};
use mercer_linalg::Matrix;
use mercer_monitor::Limits;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;

/// Six uniform columns, and a target of the first two with uniform noise of variance 1/300.
fn table(count: usize) -> (Vec<[f64; 6]>, Vec<f64>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let x: Vec<_> = (0..count).map(|_| [(); 6].map(|()| random.random_range(-1.0..1.0))).collect();
    let target = |x: &[f64; 6]| (4.0 * x[0]).sin() + x[1] * x[1] + random.random_range(-0.1..0.1);
    let y = x.iter().map(target).collect();
    (x, y)
}

fn quick() -> ScaleLearning {
    ScaleLearning::new().batch_size(64).pool_size(256)
}

fn assert_close(found: &[f64], expected: &[f64]) {
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-6 * b;
    assert!(found.iter().zip(expected).all(is_close), "{found:?} for {expected:?}");
}

#[test]
fn noise_columns_get_small_scales() {
    let (x, y) = table(600);
    for learning in [quick(), quick().kernel(Matern::new(7.0))] {
        let LearntScales { scales, status, loss, .. } = learning.fit(&x, &y).unwrap();
        assert!(
            scales[0] > scales[1] && scales[2..].iter().all(|s| 5.0 * s < scales[1]),
            "{scales:?}"
        );
        assert!(status == Status::Trained && loss < -0.5, "{loss}");
    }
}

#[test]
fn a_target_of_pure_noise_is_no_likelier_than_white_noise() {
    let x = table(600).0;
    let (y, x): (Vec<f64>, Vec<_>) = x.iter().map(|x| (x[5], [x[0], x[1], x[2]])).unzip();
    let learnt = quick().fit(&x, &y).unwrap();
    assert!((learnt.loss - 0.5).abs() < 0.05, "{learnt:?}");
}

#[test]
fn each_of_several_targets_keeps_its_column() {
    let x = table(300).0;
    let y: Vec<f64> = x.iter().flat_map(|x| [(3.0 * x[2]).sin(), (3.0 * x[4]).cos()]).collect();
    let s = quick().fit(&x, &y).unwrap().scales;
    assert!([0, 1, 3, 5].iter().all(|&noise| 5.0 * s[noise] < s[2].min(s[4])), "{s:?}");
}

#[test]
fn a_group_shares_its_scale_but_for_the_correction() {
    let (x, y) = table(300);
    let grouped = quick().groups(vec![1..3, 3..6]);
    let s = grouped.clone().correction(0.0).fit(&x, &y).unwrap().scales;
    assert!(s[1] == s[2] && s[3] == s[5] && s[1] > 3.0 * s[3], "{s:?}");
    let s = grouped.fit(&x, &y).unwrap().scales;
    assert!(s[1] > 2.0 * s[2], "{s:?}");
}

#[test]
fn units_storage_and_absent_rows_change_nothing() {
    let ((mut x, mut y), learning) = (table(200), quick().steps(20));
    x.iter_mut().for_each(|x| x[3] = x[3].max(0.0));
    let plain = learning.fit(&x, &y).unwrap();
    assert_eq!(learning.fit(&x, &y).unwrap(), plain);

    let moved: Vec<_> = x.iter().map(|x| x.map(|x| 1e4 + 100.0 * x)).collect();
    let found = learning.fit(&moved, &Vec::from_iter(y.iter().map(|y| 5.0 - 3.0 * y))).unwrap();
    assert_close(&Vec::from_iter(found.scales.iter().map(|s| 100.0 * s)), &plain.scales);

    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in &x {
        (0..).zip(row).filter(|(_, x)| **x != 0.0).for_each(|(column, &x)| {
            columns.push(column);
            values.push(x);
        });
        starts.push(values.len());
    }
    let sparse = Matrix::sparse(starts, columns, values, 6).unwrap();
    assert_close(&learning.fit(&sparse, &y).unwrap().scales, &plain.scales);

    x.push([9.0; 6]);
    y.push(f64::NAN);
    let doubled = learning.fit_weighted(&x, &y, &[vec![2.0; 200], vec![0.0]].concat()).unwrap();
    assert_close(&doubled.scales, &plain.scales);
    assert_close(&[doubled.noise], &[2.0 * plain.noise]);
}

#[test]
fn constants_and_a_single_row_get_finite_scales() {
    let constant_column = quick().fit(&[[1.0, 3.0], [2.0, 3.0], [4.0, 3.0]], &[7.0; 3]).unwrap();
    assert!(constant_column.scales[0].is_normal() && constant_column.scales[1] == 0.0);
    assert!(constant_column.scaler().map(1).apply(1e9) < 1e-200);
    let single = quick().fit(&[[0.0, 0.0]], &[1.0]).unwrap();
    assert!(single.scales == [0.0, 0.0] && single.noise.is_normal());
}

#[test]
fn a_time_limit_leaves_the_scales_of_the_start() {
    let (x, y) = table(300);
    let limits = Limits { time: Some(Duration::ZERO), ..Limits::default() };
    let learnt = quick().limits(limits).fit(&x, &y).unwrap();
    // Each column adds 2/3 to the mean squared distance, which starts at 1/e.
    assert!(learnt.scales.iter().all(|scale| (scale - 0.5 * (-0.5f64).exp()).abs() < 0.03));
    assert_eq!(learnt.status, Status::TimeLimit);
}

#[test]
fn bad_input_is_an_error() {
    let (x, y) = table(10);
    let groups = [vec![0..3, 2..4], vec![0..1, 4..7]].map(|groups| quick().groups(groups));
    let others = [quick().kernel(Linear), quick().correction(f64::NAN), quick().batch_size(1)];
    for learning in groups.into_iter().chain(others) {
        assert!(matches!(learning.fit(&x, &y), Err(InputError::Setting { .. })));
    }
    assert!(matches!(quick().fit(&x, &y[..9]), Err(InputError::Count { .. })));
    assert_eq!(quick().fit(&x, &[f64::NAN; 10]), Err(InputError::Target { row: 0 }));
    assert!(quick().fit(&[[1e200], [-1e200]], &[0.0, 1.0]).is_err());
}
