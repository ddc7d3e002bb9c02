//! Mercer's condition, combined kernels and feature maps, each against a definition.

use mercer_kernel::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn points(count: usize, reach: f64) -> Vec<[f64; 3]> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(count as u64);
    (0..count).map(|_| [(); 3].map(|()| random.random_range(-reach..reach))).collect()
}

struct Function(fn(Row<'_>, Row<'_>) -> f64);

impl Kernel for Function {
    fn value(&self, x: Row<'_>, z: Row<'_>) -> f64 {
        self.0(x, z)
    }
}

#[test]
fn true_kernels_pass_though_their_matrices_are_singular() {
    let mixed = Sum(Product(Rbf::new(0.1), Linear), Scaled(3.0, Polynomial::new(2, 1.0, 0.0)));
    let kernels: [&dyn Kernel; 4] =
        [&Linear, &Rbf::new(1e-3), &Polynomial::new(7, 1.0, 1.0), &mixed];
    for reach in [1e-3, 1.0, 1e4] {
        let mut sample = points(150, reach);
        sample.extend([[0.0; 3], sample[0]]);
        for kernel in kernels {
            assert!(kernel.is_positive_semidefinite());
            assert_eq!(check_mercer(kernel, &sample, 1e-9), Ok(None));
        }
    }
}

#[test]
fn a_witness_is_negative_by_the_kernels_own_values() {
    let sample = points(60, 2.0);
    let kernels: [&dyn Kernel; 5] = [
        &Sigmoid::new(1.0, 0.0),
        &Polynomial::new(2, 1.0, -1.0),
        &Sum(Rbf::new(0.01), Sigmoid::new(0.5, 1.0)),
        &Function(|x, z| x.squared_distance(z).sqrt()),
        &Function(|x, z| (-x.squared_distance(z).powi(2) / 50.0).exp()),
    ];
    for kernel in kernels {
        assert!(!kernel.is_positive_semidefinite());
        let witness = check_mercer(kernel, &sample, 1e-9).unwrap();
        let Some(Witness::Negative { coefficients, value }) = witness else { panic!("no witness") };
        let terms = || coefficients.iter().zip(&sample).map(|(c, x)| (c, Row::from(&x[..])));
        let with = |(a, x)| terms().map(|(b, z)| a * b * kernel.value(x, z)).sum::<f64>();
        let sum: f64 = terms().map(with).sum();
        assert!(sum < -1e-4 && (sum - value).abs() < 1e-10, "{sum} and {value}");
    }
}

#[test]
fn the_tolerance_parts_rounding_from_a_negative_eigenvalue() {
    // Every pair of rows is fine. The eigenvalues are 1 − a twice, and 1 + 2a = −2e-6.
    let a = -0.500001;
    let matrix = [[1.0, a, a], [a, 1.0, a], [a, a, 1.0]];
    assert_eq!(check_mercer(&Precomputed, &matrix, 1e-4), Ok(None));
    let witness = check_mercer(&Precomputed, &matrix, 1e-9).unwrap();
    let Some(Witness::Negative { value, .. }) = witness else { panic!("no witness") };
    assert!((value + 2e-6).abs() < 1e-12);
}

#[test]
fn asymmetry_is_a_witness_and_bad_samples_are_errors() {
    let lopsided = Function(|x, z| x.get(0) + 2.0 * z.get(0));
    let expected = Witness::Asymmetric { rows: [1, 0], values: [5.0, 7.0] };
    assert_eq!(check_mercer(&lopsided, &[[1.0], [3.0]], 1e-9), Ok(Some(expected)));
    assert_eq!(check_mercer(&Linear, &[[f64::NAN]], 1e-9), Err(Error::Overflow));
    assert!(check_mercer(&Linear, &[[1.0]], f64::NAN).is_err());
    assert!(check_mercer(&Linear, &points(MAX_SAMPLE + 1, 1.0), 1e-9).is_err());
}

#[test]
fn combinations_equal_the_kernels_that_algebra_says() {
    let square = Polynomial::new(2, 1.0, 0.0);
    let sample = points(8, 1.0);
    for pair in sample.windows(2) {
        let (x, z) = (Row::from(&pair[0][..]), Row::from(&pair[1][..]));
        let same = |a: &dyn Kernel, b: &dyn Kernel| (a.value(x, z) - b.value(x, z)).abs() < 1e-12;
        assert!(same(&Product(Rbf::new(0.25), Rbf::new(0.5)), &Rbf::new(0.75)));
        assert!(same(&Sum(square, Scaled(3.0, square)), &Polynomial::new(2, 2.0, 0.0)));
    }
}

#[test]
fn a_bad_part_is_refused_however_deep() {
    let refuses = |kernel: &dyn Kernel| KernelMatrix::new(kernel, (&[[1.0]]).into()).is_err();
    assert!(!refuses(&Sum(Linear, Scaled(2.0, Rbf::new(1.0)))));
    assert!(refuses(&Sum(Linear, Scaled(2.0, Rbf::new(-1.0)))));
    assert!(refuses(&PositiveSemidefinite(Product(Polynomial::new(0, 1.0, 0.0), Linear))));
    assert!(refuses(&Product(Linear, PositiveSemidefinite(Precomputed))));
    assert!([0.0, -1.0, f64::NAN, f64::INFINITY].iter().all(|&a| refuses(&Scaled(a, Linear))));
}

#[test]
fn the_dot_product_of_features_is_the_kernel() {
    let sample = points(6, 1.5);
    let x = MatrixView::from(&sample);
    for (degree, coef0, features) in [(1, 0.0, 3), (2, 1.0, 10), (3, 0.0, 10), (5, 0.3, 56)] {
        let kernel = Polynomial::new(degree, 0.7, coef0);
        let map = PolynomialMap::new(kernel, 3).unwrap();
        let mapped = map.transform(x).unwrap();
        assert_eq!((mapped.view().cols(), map.monomials().len()), (features, features));
        for (i, j) in (0..36).map(|pair| (pair / 6, pair % 6)) {
            let product = mapped.view().row(i).dot(mapped.view().row(j));
            assert!((product - kernel.value(x.row(i), x.row(j))).abs() < 1e-10);
        }
    }
}

#[test]
fn a_map_that_is_too_large_or_not_real_is_refused() {
    let map = |degree, coef0, width| PolynomialMap::new(Polynomial::new(degree, 1.0, coef0), width);
    assert_eq!(map(2, 0.0, 784).unwrap().features(), 784 * 785 / 2);
    assert!(matches!(map(3, 0.0, 784), Err(Error::TooLarge { .. })));
    assert!(map(64, 1.0, usize::MAX).is_err() && map(u32::MAX, 0.0, 1).is_err());
    assert!(map(2, -1.0, 2).is_err());
    assert!(map(2, 0.0, 784).unwrap().transform(&points(1000, 1.0)).is_err());
    let outside = map(2, 0.0, 1).unwrap().apply(Row::from(&[1.0, 2.0][..]));
    assert_eq!(outside, Err(Error::OutsideMap { column: 1, width: 1 }));
}
