//! Scaling, as a caller sees it.

use mercer_data::input::InputError;
use mercer_data::{FeatureSummary, Method, Scaler, Scaling};
use mercer_linalg::Matrix;

fn dense(rows: &[Vec<f64>]) -> Matrix {
    Matrix::dense(rows.concat(), rows.len(), rows[0].len()).unwrap()
}

fn sparse(rows: &[Vec<f64>]) -> Matrix {
    let (mut starts, mut columns, mut values) = (vec![0], vec![], vec![]);
    for row in rows {
        for (column, &value) in (0..).zip(row).filter(|(_, value)| **value != 0.0) {
            columns.push(column);
            values.push(value);
        }
        starts.push(values.len());
    }
    Matrix::sparse(starts, columns, values, rows[0].len()).unwrap()
}

fn fit(features: &Matrix, scaling: Scaling) -> Scaler {
    FeatureSummary::of(features.view(), None).scaler(scaling)
}

fn scaled_column(features: Matrix, scaling: Scaling, column: usize) -> Vec<f64> {
    let scaled = fit(&features, scaling).apply(features);
    (0..scaled.view().rows()).map(|row| scaled.view().row(row).get(column)).collect()
}

fn table(rows: usize, cols: usize, cell: impl Fn(usize, usize) -> usize) -> Vec<Vec<f64>> {
    (0..rows).map(|row| (0..cols).map(|column| cell(row, column) as f64).collect()).collect()
}

#[test]
fn beside_one_hot_columns_a_number_gets_a_variance_of_1() {
    let features = dense(&[vec![1.0, 2.0], vec![0.0, 4.0], vec![0.0, 9.0]]);
    let scaler = FeatureSummary::of(features.view(), None).with_one_hot(true).scaler(Scaling::Auto);
    assert_eq!(scaler.map(0).apply(1.0), 1.0);
    assert!((scaler.map(1).apply(9.0) - 4.0 / (26f64 / 3.0).sqrt()).abs() < 1e-12);
}

#[test]
fn minmax_and_standard_match_their_definitions() {
    let rows = [vec![-2.0, 7.0], vec![0.0, 7.0], vec![0.0, 7.0], vec![2.0, 7.0]];
    for features in [dense(&rows), sparse(&rows)] {
        assert_eq!(scaled_column(features.clone(), Scaling::MinMax, 0), [0.0, 0.5, 0.5, 1.0]);
        assert_eq!(scaled_column(features.clone(), Scaling::Standard, 1), [0.0; 4]);
        assert!((scaled_column(features, Scaling::Standard, 0)[3] - 2f64.sqrt()).abs() < 1e-12);
    }
}

#[test]
fn features_within_one_are_left_alone() {
    let features = dense(&[vec![-1.0, 0.001], vec![1.0, 0.002]]);
    assert_eq!(fit(&features, Scaling::Auto).apply(features.clone()), features);
}

#[test]
fn pixels_share_one_divisor_with_their_faint_border() {
    let pixel = |row, column| match column {
        0 => usize::from(row == 3),
        1 => 10 + row % 2,
        2 => 0,
        _ => (row + column) % 256,
    };
    let scaler = fit(&dense(&table(300, 25, pixel)), Scaling::Auto);
    assert_eq!(scaler.method(), Method::Shared(255.0));
    assert!((0..30).all(|column| scaler.map(column).apply(51.0) == 0.2));
}

#[test]
fn rare_values_stay_small_beside_a_measurement() {
    let cell = |row: usize, column: usize| {
        [1000 + 7 * row, usize::from(row == 0), 5 + 2usize.saturating_sub(row)][column]
    };
    let features = sparse(&table(10_000, 3, cell));
    assert_eq!(scaled_column(features.clone(), Scaling::Auto, 1)[..2], [1.0, 0.0]);
    assert!(scaled_column(features.clone(), Scaling::Auto, 2)[0] <= 4.0);
    assert!((scaled_column(features, Scaling::Auto, 0)[0] + 0.5).abs() < 1e-3);
}

#[test]
fn wide_sparse_data_stays_sparse() {
    let columns = vec![5, 70_000, 2_000_000_000];
    let features =
        Matrix::sparse(vec![0, 1, 2, 3], columns, vec![3.0, -8.0, 50.0], 2_000_000_001).unwrap();
    for scaling in [Scaling::Auto, Scaling::MinMax, Scaling::Standard] {
        assert_eq!(fit(&features, scaling).apply(features.clone()).view().stored(), 3);
    }
    assert_eq!(scaled_column(features, Scaling::Auto, 2_000_000_000), [0.0, 0.0, 1.0]);
}

#[test]
fn a_narrower_matrix_gains_the_shifted_columns() {
    let scaler = fit(&sparse(&[vec![0.0, 2.0], vec![4.0, 4.0]]), Scaling::MinMax);
    let scaled = scaler.apply(sparse(&[vec![2.0]]));
    assert_eq!(scaled.view().row(0).entries().collect::<Vec<_>>(), [(0, 0.5), (1, -1.0)]);
}

#[test]
fn dense_rows_of_another_width_and_too_few_weights_are_refused() {
    let features = dense(&[vec![0.0, 0.5], vec![1.0, 0.25]]);
    for scaling in [Scaling::Auto, Scaling::None, Scaling::MinMax, Scaling::Standard] {
        for width in [1, 3] {
            let error = fit(&features, scaling).try_apply(dense(&[vec![1.0; width]])).unwrap_err();
            assert_eq!(error, InputError::Width { expected: 2, found: width });
        }
    }
    assert!(FeatureSummary::try_of(features.view(), Some(&[1.0])).is_err());
}

#[test]
fn huge_and_tiny_values_are_standardised() {
    for unit in [1e200, 1e-200] {
        let column = scaled_column(dense(&[vec![unit], vec![3.0 * unit]]), Scaling::Standard, 0);
        assert!((column[1] - 1.0).abs() < 1e-12, "{column:?}");
    }
}

mod properties {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    fn rows() -> impl Strategy<Value = Vec<Vec<f64>>> {
        vec(vec(prop_oneof![Just(0.0), (-40..40).prop_map(f64::from)], 4), 1..9)
    }

    fn scalings() -> impl Strategy<Value = Scaling> {
        select(&[Scaling::Auto, Scaling::MinMax, Scaling::Standard])
    }

    proptest! {
        #[test]
        fn every_cell_gets_the_map_of_its_column(training in rows(), rows in rows(), scaling in scalings()) {
            let scaler = fit(&sparse(&training), scaling);
            for scaled in [scaler.apply(sparse(&rows)), scaler.apply(dense(&rows))] {
                for (index, row) in rows.iter().enumerate() {
                    for (column, &value) in row.iter().enumerate() {
                        prop_assert_eq!(scaled.view().row(index).get(column), scaler.map(column).apply(value));
                    }
                }
            }
        }

        #[test]
        fn total_variance_is_half_the_mean_squared_distance(rows in rows(), scaling in scalings()) {
            let summary = FeatureSummary::of(sparse(&rows).view(), None);
            let scaled = fit(&dense(&rows), scaling).apply(dense(&rows));
            let (view, count) = (scaled.view(), rows.len());
            let distances = (0..count * count).map(|i| view.row(i / count).squared_distance(view.row(i % count)));
            let expected = distances.sum::<f64>() / (2 * count * count) as f64;
            prop_assert!((summary.total_variance(&summary.scaler(scaling)) - expected).abs() < 1e-9);
        }

        #[test]
        fn a_weight_counts_as_that_many_rows(
            rows in rows(), mut counts in vec(0..3usize, 9), scaling in scalings(),
        ) {
            counts[0] = 2;
            let repeated: Vec<_> = rows.iter().zip(&counts).flat_map(|(row, &count)| vec![row.clone(); count]).collect();
            let weights: Vec<f64> = counts[..rows.len()].iter().map(|&count| count as f64).collect();
            let weighted = FeatureSummary::of(sparse(&rows).view(), Some(&weights)).scaler(scaling);
            let plain = fit(&sparse(&repeated), scaling);
            for column in 0..4 {
                prop_assert!((weighted.map(column).apply(9.0) - plain.map(column).apply(9.0)).abs() < 1e-9);
            }
        }
    }
}
