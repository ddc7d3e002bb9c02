//! The kernel matrix against the kernel's definition, in every layout and both precisions.

use std::time::Duration;

use mercer_kernel::*;
use mercer_linalg::Real;
use mercer_optim::smo::Gram;
use mercer_optim::{Limits, Monitor};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const COUNT: u32 = 150;

/// `value` makes an entry of a number in [0, 1). Entries of one sign add up their errors the most.
fn points(width: usize, density: f64, value: impl Fn(f64) -> f64) -> Matrix {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(width as u64);
    let entry = |_| if random.random_bool(density) { value(random.random()) } else { 0.0 };
    Matrix::dense((0..COUNT as usize * width).map(entry).collect(), COUNT as usize, width).unwrap()
}

fn assert_within_bounds<T: Real>(gram: &dyn Gram<T>, kernel: StandardKernel, x: MatrixView<'_>) {
    let (rows, columns): (Vec<u32>, Vec<u32>) =
        ((0..COUNT).step_by(3).collect(), (0..COUNT).rev().collect());
    let weights: Vec<f64> = columns.iter().map(|&column| 0.1 + f64::from(column % 7)).collect();
    let (mut values, mut sums) =
        (vec![T::default(); rows.len() * columns.len()], vec![0.0; rows.len()]);
    let case = format!("{kernel:?}, width {}", x.cols());
    gram.columns(&columns).block(&rows, &mut values, columns.len());
    gram.columns(&columns).add_sums(&rows, &weights, &mut sums);
    for ((&row, values), sum) in rows.iter().zip(values.chunks(columns.len())).zip(sums) {
        let (mut true_sum, mut sum_bound) = (0.0, 0.0);
        for ((&column, &value), weight) in columns.iter().zip(values).zip(&weights) {
            let truth = kernel.value(x.row(row as usize), x.row(column as usize));
            let bound = gram.error(row) + gram.error(column);
            assert!((value.into() - truth).abs() <= bound, "{case}: {value:?} for {truth}");
            assert!(bound <= 1e7 * T::ROUNDOFF * truth.abs().max(1.0), "{case}: a useless bound");
            (true_sum, sum_bound) = (true_sum + weight * truth, sum_bound + weight * bound);
        }
        assert!((sum - true_sum).abs() <= sum_bound, "{case}: {sum} for {true_sum}");
    }
}

/// Says whether it has single precision too.
fn assert_matrix_holds(matrix: KernelMatrix<'_>, kernel: StandardKernel, x: &Matrix) -> bool {
    assert_within_bounds(matrix.exact(), kernel, x.view());
    matrix.fast().inspect(|&fast| assert_within_bounds(fast, kernel, x.view())).is_some()
}

fn assert_expansions_within_bounds(kernel: StandardKernel, x: MatrixView<'_>) {
    let expansion = |step: usize| {
        let centres: Vec<u32> = (0..COUNT - 9).step_by(step).collect();
        let coefficients = centres.iter().map(|&at| 1e3 * (f64::from(at % 7) - 1.3)).collect();
        Expansion { centres, coefficients }
    };
    for count in [1, 3] {
        let (functions, _) = Expansions::over_rows(kernel, x, (1..=count).map(expansion).collect());
        let (evaluator, rows) =
            (functions.quick(x, f64::MAX), (COUNT - 20..COUNT).collect::<Vec<_>>());
        let batch = evaluator.evaluate(x, &rows);
        for function in 0..count {
            let found = batch.values(function).iter().zip(batch.errors(function));
            for (&row, (value, bound)) in rows.iter().zip(found) {
                let truth = functions.plain_value(function, x.row(row as usize));
                let is_close = (value - truth).abs() <= bound + 1e-8 * truth.abs().max(1e3);
                assert!(is_close, "{kernel:?}, width {}: {value} for {truth}", x.cols());
            }
        }
    }
}

#[test]
fn every_value_and_sum_lies_within_its_error_bound() {
    let kernels = [
        StandardKernel::Linear,
        StandardKernel::Polynomial { degree: 5, gamma: 1.3, coef0: 0.7 },
        StandardKernel::Sigmoid { gamma: 0.8, coef0: -0.4 },
        StandardKernel::Rbf { gamma: 0.01 },
        StandardKernel::Rbf { gamma: 1.0 },
        StandardKernel::Rbf { gamma: 20.0 },
        StandardKernel::Rbf { gamma: 3000.0 },
        StandardKernel::Laplace { gamma: 0.3 },
        StandardKernel::Laplace { gamma: 3000.0 },
        StandardKernel::Matern { gamma: 1.0 },
    ];
    let no_time = Limits { time: Some(Duration::ZERO), ..Limits::default() };
    let (stopped, mut single_precision) = (Monitor::new(no_time, None, 1), 0);
    let as_f32 = |value: f64| f64::from(value as f32);
    for (x, is_far) in [
        (points(1, 1.0, |u| u), false),
        (points(9, 1.0, |u| 1e4 + u), true),
        (points(300, 1.0, |u| u / 17.0), false),
        (points(80, 0.1, |u| u / 3.0), false),
        (points(80, 0.1, |u| 50.0 + u), true),
        (points(1500, 0.03, |u| u / 7.0), false),
        (points(80, 0.1, |_| 1.0), true),
        (points(80, 0.1, |u| if u < 0.001 { 2.0 } else { 1.0 }), true),
        (points(301, 0.5, |u| (u * 256.0).floor() / 2550.0), false),
        (points(301, 0.5, |u| as_f32((u * 256.0).floor() / 2550.0)), false),
        // Too many steps for a byte, and then too many for it only in rare entries.
        (points(301, 0.5, |u| (u * 900.0).floor() / 9000.0), false),
        (points(301, 0.5, |u| if u < 2e-4 { 0.3 } else { (u * 256.0).floor() / 2550.0 }), false),
        (points(301, 1.0, |u| if u < 5e-5 { 0.123 } else { (u * 9.0).floor() / 100.0 }), false),
    ] {
        let suits = |kernel: &StandardKernel| !is_far || kernel.is_radial();
        for kernel in kernels.into_iter().filter(suits) {
            assert_expansions_within_bounds(kernel, x.view());
            let matrix = KernelMatrix::new(&kernel, x.view()).unwrap();
            single_precision += usize::from(assert_matrix_holds(matrix, kernel, &x));
            // With no time, nothing is packed.
            let matrix = KernelMatrix::within(&kernel, x.view(), &stopped).unwrap();
            assert!(!assert_matrix_holds(matrix, kernel, &x));
        }
    }
    assert!(single_precision >= 30, "only {single_precision} cases had a single-precision matrix");
}

#[test]
fn a_square_root_does_not_magnify_the_rounding_between_close_rows() {
    for (width, density) in [(9, 1.0), (300, 1.0), (200, 0.05), (1500, 0.03)] {
        let few = points(width, density, |u| 0.1 + u);
        // Copies of five rows, stretched by 1 + 2⁻ᵏ for k up to 58, and an empty row.
        let x = Matrix::from_fn(COUNT as usize, width, |row, column| {
            let stretch = f64::from(row != 6) * (1.0 + 0.25f64.powi(row as i32 / 5));
            stretch * few.view().row(row % 5).get(column)
        });
        for kernel in [Laplace::new(0.02).into(), Matern::new(0.02).into()] {
            assert_expansions_within_bounds(kernel, x.view());
            let matrix = KernelMatrix::new(&kernel, x.view()).unwrap();
            assert!((0..COUNT).all(|row| matrix.exact().error(row) < 1e-12));
            // An inverted index gains nothing from single precision.
            assert_eq!(assert_matrix_holds(matrix, kernel, &x), width < 1500);
        }
    }
}

#[test]
fn the_laplace_and_matern_kernels_have_the_values_of_bessels_function() {
    // 2^(1−ν)/Γ(ν)·sᵛKᵥ(s) with s = √(2ν)·r, from SciPy, at r = √0.09·5.
    let (x, z) = (Row::from(&[1.0, 2.0][..]), Row::from(&[4.0, -2.0][..]));
    assert!((Laplace::new(0.09).value(x, z) - 0.2231301601484299).abs() < 1e-15);
    assert!((Matern::new(0.09).value(x, z) - 0.28316327133979935).abs() < 1e-15);
    assert_eq!(Matern::new(1e308).value(x, z), 0.0);
}

#[test]
fn an_earlier_caller_does_not_choose_the_bounds_of_a_later_one() {
    let x: Vec<[f64; 2]> =
        (0..50).map(|step| [f64::from(step).sin(), f64::from(step).cos()]).collect();
    let (x, kernel) = (MatrixView::from(&x), StandardKernel::Rbf { gamma: 1.0 });
    let large = Expansion { centres: (0..50).collect(), coefficients: vec![1e6; 50] };
    let (fresh, _) = Expansions::over_rows(kernel, x, vec![large]);
    let used = fresh.clone();
    let bound =
        |of: &Expansions<_>, useful_error| of.quick(x, useful_error).evaluate(x, &[0]).error(0, 0);
    let loose = bound(&used, f64::INFINITY);
    assert_eq!(bound(&used, f64::MAX), bound(&fresh, f64::MAX));
    assert!(bound(&used, f64::MAX) < loose);
}

#[test]
fn indicators_may_share_more_columns_than_a_byte_counts() {
    let kernel = StandardKernel::Rbf { gamma: 0.01 };
    for most in [255, 256] {
        let is_one = |row: usize, column: usize| {
            if row < 4 { column < most } else { (row + column) % 17 < 1 + row % 2 }
        };
        let x = Matrix::from_fn(COUNT as usize, 400, |row, column| f64::from(is_one(row, column)));
        let matrix = KernelMatrix::new(&kernel, x.view()).unwrap();
        assert!(assert_matrix_holds(matrix, kernel, &x));
    }
}

#[test]
fn a_table_of_distances_gives_the_kernel_within_its_error_bound() {
    let table = |x: &Matrix| Distances::new(x.view(), |row| row as u32 % 3, &Monitor::default());
    for x in [points(300, 1.0, |u| 1.0 + u / 17.0), points(1500, 0.03, |u| u / 7.0)] {
        let distances = table(&x).unwrap();
        for gamma in [0.01, 1.0] {
            let (matrix, kernel) = (distances.rbf(gamma).unwrap(), StandardKernel::Rbf { gamma });
            assert!(assert_matrix_holds(matrix, kernel, &x));
        }
    }
    let (narrow, far) = (points(9, 1.0, |u| u), points(300, 1.0, |u| 1e4 + u));
    assert!(table(&narrow).is_none() && table(&far).unwrap().rbf(1.0).is_none());
}

#[test]
fn combinations_are_the_sums_of_their_terms() {
    let (x, kernel) = (points(9, 1.0, |u| u), StandardKernel::Rbf { gamma: 2.0 });
    let (x, rows) = (x.view(), [149, 0, 77]);
    let expansions =
        [vec![], (0..COUNT).rev().collect(), vec![5, 5, 90]].map(|centres: Vec<u32>| Expansion {
            coefficients: centres.iter().map(|&c| f64::from(c) - 60.0).collect(),
            centres,
        });
    let matrix = KernelMatrix::new(&kernel, x).unwrap();
    let (values, stride) = Combinations::new(&matrix, &expansions).at(&rows);
    for (f, values) in expansions.iter().zip(values.chunks(stride)) {
        for (&row, value) in rows.iter().zip(values) {
            let term =
                |(&j, c): (&u32, &f64)| c * kernel.value(x.row(row as usize), x.row(j as usize));
            let truth: f64 = f.centres.iter().zip(&f.coefficients).map(term).sum();
            assert!((value - truth).abs() < 1e-9, "{value} for {truth}");
        }
    }
}

#[test]
fn a_table_keeps_the_bounds_whether_it_is_filled_or_joined() {
    let (x, kernel) = (points(200, 1.0, |value| value), StandardKernel::Rbf { gamma: 0.02 });
    let (matrix, monitor) = (KernelMatrix::new(&kernel, x.view()).unwrap(), &Monitor::default());
    let [mut whole, mut first, mut second] = [(); 3].map(|()| Table::default());
    whole.fill(&matrix, (0..COUNT).rev().collect(), monitor).unwrap();
    assert!(assert_matrix_holds(matrix.reading(&whole), kernel, &x));

    let (few, many) = (0..COUNT).partition(|row| row % 4 == 1);
    first.fill(&matrix, few, monitor).unwrap();
    second.fill(&matrix, many, monitor).unwrap();
    whole.join(&matrix, [&first, &second], monitor).unwrap();
    assert!(assert_matrix_holds(matrix.reading(&whole), kernel, &x));
}

#[test]
fn a_precomputed_kernel_is_read_as_it_lies_and_any_asymmetry_is_found() {
    let entry = |i: usize, j: usize| ((i * j + i + j) % 13) as f32;
    let mut values = Vec::from_iter((0..300 * 300).map(|at| entry(at / 300, at % 300)));
    let x = MatrixView::dense(&values, 300, 300).unwrap();
    let matrix = KernelMatrix::new(&Precomputed, x).unwrap();
    // A few rows are gathered, and many streamed.
    for rows in [vec![299, 4, 130], Vec::from_iter((0..300).rev())] {
        let mut sums = vec![1.0; rows.len()];
        matrix.exact().columns(&[200, 7]).add_sums(&rows, &[2.0, -1.0], &mut sums);
        let naive = |&row: &u32| 1.0 + 2.0 * entry(row as usize, 200) - entry(row as usize, 7);
        assert_eq!(sums, Vec::from_iter(rows.iter().map(naive).map(f64::from)));
    }
    drop(matrix);
    values[290 * 300 + 131] += 1.0;
    let refused = KernelMatrix::new(&Precomputed, MatrixView::dense(&values, 300, 300).unwrap());
    assert_eq!(refused.err(), Some(Error::NotSymmetric { row: 131, column: 290 }));
}
